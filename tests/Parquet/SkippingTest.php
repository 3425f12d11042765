<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use Closure;
use DateTimeImmutable;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Parquet\ParquetFile\Compressions;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\bool_schema;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\not;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\Types\DSL\type_boolean;

/** Proves that data is skipped by destroying it: a read that touched it would fail. */
final class SkippingTest extends ParquetTestCase
{
    public static function queries(): iterable
    {
        [$id, $name] = [ref('id'), ref('name')];
        $filter = static fn(ScalarFunction $condition) => static fn(DataFrame $frame) => $frame->filter($condition);
        $queries = [
            'equals' => [$filter($id->equals(5)), [5]],
            'same' => [$filter($id->same(9995)), [9995]],
            'literal first' => [$filter(lit(2)->greaterThan($id)), [0, 1]],
            'between' => [$filter($id->between(9990, 9992)), [9990, 9991]],
            'isIn' => [$filter($id->isIn([9999, 1])), [1, 9999]],
            'isIn a long list' => [$filter($id->isIn([9999, ...range(-2000, 1)])), [0, 1, 9999]],
            'isIn of text' => [$filter($name->isIn(['n09999', 'z', 'n00001', ''])), [1, 9999]],
            'any' => [$filter($id->lessThan(1)->or($id->greaterThanEqual(9999))), [0, 9999]],
            'not' => [$filter(not($id->greaterThan(0)->and($id->lessThan(9999)))), [0, 9999]],
            'beside a callback' => [
                $filter($id->lessThan(3)->and($id->call(static fn($n) => $n > 1, type_boolean()))),
                [2],
            ],
            'text' => [$filter($name->greaterThan('n09998')), [9999]],
            'startsWith' => [$filter($name->startsWith('n0000')), range(0, 9)],
            'isNull' => [$filter(ref('float')->isNull()), [7]],
            'isNotNull' => [$filter(ref('rare')->isNotNull()), [9990]],
            'float' => [$filter(ref('float')->greaterThan(4999.0)), [9999]],
            'integer beside a float' => [$filter(ref('float')->lessThan(1)), [0, 1]],
            'decimal' => [$filter(ref('price')->lessThan(-49.985)), [0, 1]],
            'date as text' => [$filter(ref('day')->lessThan('1970-01-03')), [0, 1]],
            'renamed' => [static fn($frame) => $frame->rename('name', 'n')->filter(ref('n')->equals('n00003')), [3]],
            'nothing' => [$filter($id->lessThan(0)), []],
            'limit' => [static fn($frame) => $frame->limit(2), [0, 1]],
            'offset' => [static fn($frame) => $frame->offset(9998), [9998, 9999]],
            'offset and limit' => [static fn($frame) => $frame->offset(9500)->limit(1), [9500]],
        ];

        foreach ($queries as $label => $query) {
            yield "row groups, {$label}" => [30_000, ...$query];
            yield "pages, {$label}" => [PHP_INT_MAX, ...$query];
        }
    }

    /** @dataProvider queries */
    #[DataProvider('queries')]
    public function test_query_does_not_read_what_it_rules_out(int $groupBytes, Closure $query, array $ids): void
    {
        $path = $this->damagedInTheMiddle($groupBytes);

        self::assertSame($ids, $query(self::read($path))->fetch()->reduceToArray('id'));
    }

    public function test_the_damage_fails_a_read_that_needs_it(): void
    {
        foreach ([30_000, PHP_INT_MAX] as $groupBytes) {
            $path = $this->damagedInTheMiddle($groupBytes);
            $frame = self::read($path)->filter(ref('id')->equals(5000));

            self::assertFails(InvalidFileFormatException::class, $path, $frame->fetch(...));
        }
    }

    public function test_columns_that_are_not_needed_are_not_read(): void
    {
        $path = $this->damagedInTheMiddle(PHP_INT_MAX);

        self::assertSame(range(0, 9999), self::read($path)->select('id')->fetch()->reduceToArray('id'));
        self::assertSame(range(0, 9999), self::read($path)->drop('payload')->fetch()->reduceToArray('id'));
        self::assertSame(range(0, 9999), array_column(self::rows(from_parquet($path, ['id'])), 'id'));
    }

    public function test_count_comes_from_the_footers(): void
    {
        $path = $this->damagedInTheMiddle(30_000);
        $this->damagedInTheMiddle(PHP_INT_MAX);

        self::assertSame(10_000, self::read($path)->count());
        self::assertSame(20_000, self::read($this->path())->count());
        self::assertSame(7000, self::read($this->path())->offset(5000)->limit(7000)->count());
    }

    public function test_offset_passes_over_whole_files_and_limit_leaves_the_rest(): void
    {
        $bytes = file_get_contents($this->damagedInTheMiddle(30_000));
        $this->file('set/a.parquet', $bytes);
        $this->file('set/b.parquet', $bytes);
        $this->file('set/c.parquet', $bytes);

        self::assertSame(
            [9999, 0],
            self::read($this->path('set'))->offset(19_999)->limit(2)->fetch()->reduceToArray('id'),
        );
        self::assertSame([], self::read($this->path('set'))->offset(30_000)->fetch()->toArray());
    }

    /** Ids 0 to 9999, with every byte from the payload of row 1050 to that of row 8950 overwritten. */
    private function damagedInTheMiddle(int $groupBytes): string
    {
        static $files = [];

        if (!isset($files[$groupBytes])) {
            $rows = array_map(
                static fn(int $id): array => [
                    'id' => $id,
                    'name' => sprintf('n%05d', $id),
                    'float' => $id === 7 ? null : $id / 2.0,
                    'rare' => $id === 9990 ? true : null,
                    'price' => ($id - 5000) / 100,
                    'day' => new DateTimeImmutable('@' . ($id * 86_400)),
                    'payload' => sprintf('payload %05d', $id),
                ],
                range(0, 9999),
            );
            $schema = schema(
                int_schema('id'),
                str_schema('name'),
                float_schema('float', true),
                bool_schema('rare', true),
                decimal_schema('price', 6, 2),
                date_schema('day'),
                str_schema('payload'),
            );
            $options = [
                'ROW_GROUP_SIZE_BYTES' => $groupBytes,
                'PAGE_MAXIMUM_ROWS_COUNT' => 100,
                'DICTIONARY_ENABLED' => false,
            ];
            $bytes = file_get_contents($this->parquet(
                "{$groupBytes}",
                $rows,
                $schema,
                $options,
                Compressions::UNCOMPRESSED,
            ));
            $from = strpos($bytes, 'payload 01050');
            $length = strpos($bytes, 'payload 08950') - $from;
            $files[$groupBytes] = substr_replace($bytes, str_repeat("\xff", $length), $from, $length);
        }

        return $this->file("{$groupBytes}.parquet", $files[$groupBytes]);
    }
}
