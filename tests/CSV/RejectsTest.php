<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\to_array;

final class RejectsTest extends CSVTestCase
{
    public static function columns(): array
    {
        $numbers = array_map(strval(...), range(1, 18));

        return [
            'one word' => [['4', 'ask us', '15', '6'], 'integer', ['ask us']],
            'a tenth' => [['ca. 5', ...$numbers, '1.2.3', 'NA'], 'integer', ['ca. 5', '1.2.3']],
            'one value many times' => [[...array_fill(0, 18, '7'), 'x', 'y'], 'integer', ['x', 'y']],
            'a fraction is no reject' => [[...$numbers, '0.5', 'free'], 'float', ['free']],
            'decimal commas' => [['1.200', '3,5', '4.100', '7', 'offen'], 'float', ['offen']],
            'no such day' => [['2024-02-28', '2024-02-30', '2024-03-01', '2024-03-02'], 'date', ['2024-02-30']],
            'regional dates' => [['15.04.2024', '01.02.2024', 'bald', '03.02.2024'], 'date', ['bald']],
            'booleans' => [['true', 'false', 'maybe', 'TRUE'], 'boolean', ['maybe']],
            'too many words' => [['1', '2', '3', 'S', 'M'], 'string', []],
            'a number among words' => [['S', 'M', 'L', 'XL', '42'], 'string', []],
            'a leading zero' => [[...$numbers, '02134'], 'string', []],
        ];
    }

    /** @dataProvider columns */
    #[DataProvider('columns')]
    public function test_a_column_takes_the_type_of_nearly_all_its_cells(array $cells, string $type, array $bad): void
    {
        $rejects = [];
        $source = $this->column($cells, ';')->withCorruptedRecords(to_array($rejects));

        self::assertSame($type, self::types($source)['v']);
        self::assertCount(count($cells) - count($bad), self::rows($source));
        self::assertSame($bad, array_column(array_column($rejects, 'fields'), 1));
    }

    public function test_a_column_that_is_empty_in_the_sample_gets_its_type_too(): void
    {
        $rejects = [];
        $source = $this->column(['', '30', '4', 'x', '200'])->inferSchema(infer_schema()->sampleSize(1));

        self::assertSame([null, 30, 4, 200], self::valuesOf($source->withCorruptedRecords(to_array($rejects))));
        self::assertSame([5], array_column($rejects, 'line'));
    }
}
