<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use Closure;
use Flow\ETL\Functions\ScalarFunction;
use PHPUnit\Framework\Attributes\DataProvider;
use Random\Engine\Mt19937;
use Random\Randomizer;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\list_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;

/** Both backends share the reader, so these compare it with the rows that were written. */
final class LongColumnsTest extends ParquetTestCase
{
    private const ROWS = 40_000;

    public static function layouts(): iterable
    {
        yield 'default' => [[]];
        yield 'short pages' => [['PAGE_MAXIMUM_ROWS_COUNT' => 777]];
        yield 'one page' => [['PAGE_MAXIMUM_ROWS_COUNT' => self::ROWS, 'PAGE_SIZE_BYTES' => 200_000]];
        yield 'no dictionary' => [['DICTIONARY_ENABLED' => false]];
        yield 'version 2' => [['WRITER_VERSION' => 2]];
    }

    /** @dataProvider layouts */
    #[DataProvider('layouts')]
    public function test_filters_and_offsets_give_the_rows_that_were_written(array $options): void
    {
        $rows = self::written();
        $path = $this->parquet(
            'long',
            $rows,
            schema(
                int_schema('id'),
                int_schema('few', true),
                float_schema('unique', true),
                str_schema('word', true),
                str_schema('outgrows', true),
                decimal_schema('narrow', 9, 2, true),
                decimal_schema('middle', 18, 2, true),
                decimal_schema('wide', 30, 2, true),
                list_schema('nested', type_list(type_integer())),
            ),
            $options,
        );

        self::assertSameRows($rows, self::rows($path));
        self::assertSameRows(
            array_slice($rows, 17_003, 9001),
            self::read(from_parquet($path))->offset(17_003)->limit(9001)->fetch()->toArray(),
        );

        foreach (self::filters() as [$condition, $holds]) {
            $expected = array_values(array_filter($rows, $holds));

            self::assertNotSame([], $expected);
            self::assertSameRows($expected, self::read($path)->filter($condition)->fetch()->toArray());
        }
    }

    /** @return list<array{ScalarFunction, Closure(array): bool}> */
    private static function filters(): array
    {
        return [
            [ref('few')->equals(3), static fn($row) => $row['few'] === 3],
            [ref('word')->isNull(), static fn($row) => $row['word'] === null],
            [ref('unique')->lessThan(0.001), static fn($row) => ($row['unique'] ?? 1) < 0.001],
            [
                ref('outgrows')->startsWith('żółw 7'),
                static fn($row) => str_starts_with($row['outgrows'] ?? '', 'żółw 7'),
            ],
            [ref('id')->isIn([5, 20_000, 39_999]), static fn($row) => in_array($row['id'], [5, 20_000, 39_999], true)],
            [
                ref('few')
                    ->notEquals(1)
                    ->and(ref('narrow')->lessThan(ref('middle')))
                    ->and(ref('id')->greaterThan(9000)),
                static fn($row) => (
                    ($row['few'] ?? 1) !== 1
                    && ($row['narrow'] ?? INF) < ($row['middle'] ?? -INF)
                    && $row['id'] > 9000
                ),
            ],
        ];
    }

    private static function written(): array
    {
        $random = new Randomizer(new Mt19937(4));
        $rows = [];

        for ($id = 0; $id < self::ROWS; $id++) {
            // Nulls come singly, in long runs, and not at all.
            $orNull = static fn($value) => $random->getInt(0, 9) < [3, 10, 0][intdiv($id, 3100) % 3] ? null : $value;
            $cents = static fn(int $most) => sprintf('%.2f', $random->getInt(-$most, $most) / 4);
            $rows[] = [
                'id' => $id,
                'few' => $orNull(($id % 500) < 100 ? 3 : $random->getInt(0, 20)),
                'unique' => $orNull($random->getInt(0, 1 << 30) / (float) (1 << 30)),
                'word' => $orNull(str_repeat('é', $random->getInt(0, 90))),
                // It repeats at first, and so starts with a dictionary that it then outgrows.
                'outgrows' => $orNull('żółw ' . ($id < 9000 ? $id % 9 : str_repeat((string) $id, $id % 12))),
                'narrow' => $orNull($cents(100)),
                'middle' => $orNull($cents(1 << 40)),
                'wide' => $orNull($random->getInt(-9, -1) . $random->getInt(0, PHP_INT_MAX) . '000.25'),
                'nested' => range(0, $id % 3),
            ];
        }

        return $rows;
    }

    /** A diff of whole arrays this long would take minutes. */
    private static function assertSameRows(array $expected, array $actual): void
    {
        self::assertCount(count($expected), $actual);
        $wrong = array_key_first(array_filter(
            $expected,
            static fn($row, $number) => $row !== $actual[$number],
            ARRAY_FILTER_USE_BOTH,
        ));
        self::assertSame($expected[$wrong ?? 0], $actual[$wrong ?? 0]);
    }
}
