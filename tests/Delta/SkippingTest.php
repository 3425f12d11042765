<?php

declare(strict_types=1);

namespace Flow\Tests\Delta;

use DateTimeImmutable;
use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\Functions\ScalarFunction;

use function Flow\ETL\Adapter\Delta\to_delta;
use function Flow\ETL\DSL\all;
use function Flow\ETL\DSL\any;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\not;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class SkippingTest extends DeltaTestCase
{
    public function test_file_that_its_partition_or_its_bounds_rule_out_is_not_opened(): void
    {
        $table = $this->path('t');
        $row = static fn(int $id, ?string $name): array => [
            'id' => $id,
            'part' => $id,
            'name' => $name,
            'price' => "{$id}.50",
            'ratio' => $id / 4.0,
            'day' => new DateTimeImmutable("2026-03-0{$id}"),
            'at' => new DateTimeImmutable("2026-03-0{$id} 12:00"),
        ];
        $schema = schema(
            int_schema('id'),
            int_schema('part'),
            str_schema('name', true),
            decimal_schema('price', 9, 2),
            float_schema('ratio'),
            date_schema('day'),
            datetime_schema('at'),
        );
        self::write([$row(1, null), $row(2, 'b'), $row(3, 'c')], to_delta($table)->partitionBy('part'), $schema);
        array_map(unlink(...), glob("{$table}/part=[13]/*"));

        foreach ([
            ref('part')->multiply(2)->equals(4),
            ref('id')->between(2, 3),
            lit(2)->equals(ref('id')),
            ref('id')->isIn([2, 7]),
            not(ref('id')->lessThan(2)->or(lit(2)->lessThan(ref('id')))),
            ref('name')->lessThan('c'),
            ref('name')->isNotNull()->and(ref('id')->notEquals(3)),
            ref('price')->equals('2.50'),
            ref('ratio')->equals(0.5),
            ref('day')->equals('2026-03-02'),
            ref('at')->equals(new DateTimeImmutable('2026-03-02 12:00')),
        ] as $condition) {
            self::assertSame([2], self::ids(self::read($table)->filter($condition)), $condition->toString());
        }

        self::assertSame(3, self::read($table)->count());
        self::assertFails(TableException::class, 'is gone', static fn() => self::ids($table));
    }

    public function test_bounds_that_another_writer_cut_or_rounded_lose_no_row(): void
    {
        $table = $this->sample('bounds');

        foreach ([
            ref('text')->equals(str_repeat('b', 99) . 'z'),
            ref('at')->equals(new DateTimeImmutable('2026-03-01 00:00:00.001999 UTC')),
            ref('float')->greaterThan(2.0),
            ref('float')->equals(NAN),
            ref('float')->isIn([NAN]),
            ref('float')->notEquals(1.0)->and(ref('id')->equals(1)),
            not(ref('float')->lessThanEqual(1.0)),
            ref('single')->equals(0.1),
            ref('single')->equals(0.7),
            ref('amount')->equals('1234567890123456789012345.67'),
            ref('amount')->equals('-1234567890123456789012345.67'),
        ] as $condition) {
            self::assertSame([1], self::ids(self::read($table)->filter($condition)), $condition->toString());
        }
    }

    public function test_maximum_that_is_a_prefix_or_ends_in_a_marker_loses_no_row(): void
    {
        foreach (['ab', "ab\u{FFFD}", "ab\x7F"] as $max) {
            $table = $this->table([['id' => 1, 'text' => "ab\u{1F600}"]]);
            $statistics = json_encode([
                'numRecords' => 1,
                'minValues' => ['text' => 'ab'],
                'maxValues' => ['text' => $max],
            ]);
            self::commit($table, ['add' => ['stats' => $statistics] + self::actions($table, 0, 'add')[0]]);

            self::assertSame([1], self::ids(self::read($table)->filter(ref('text')->equals("ab\u{1F600}"))));
        }
    }

    public function test_random_conditions_give_what_they_give_on_the_rows_themselves(): void
    {
        mt_srand(17);
        $pick = static fn(array $choices): mixed => $choices[mt_rand(0, count($choices) - 1)];
        $moment = static fn(string $text): DateTimeImmutable => new DateTimeImmutable("{$text} UTC");
        $values = [
            'n' => [PHP_INT_MIN, -1, 0, 1, PHP_INT_MAX - 1, PHP_INT_MAX],
            'f' => [-INF, -1.5, -0.0, 0.0, 1e-320, 0.1, INF, NAN],
            's' => ['', 'a', '10', '9', str_repeat('é', 40), str_repeat('é', 40) . 'a', "\u{10FFFF}"],
            'd' => ['-99999999999999999999.99', '-0.01', '0.00', '12345678901234567890.12', '12345678901234567890.13'],
            't' => array_map($moment, [
                '1500-01-01',
                '1969-12-31 23:59:59.9995',
                '2026-01-01 00:00:00.0001',
                '2026-01-01 00:00:00.0009',
            ]),
        ];
        $schema = schema(
            int_schema('id'),
            int_schema('n', true),
            float_schema('f', true),
            str_schema('s', true),
            decimal_schema('d', 22, 2, true),
            datetime_schema('t', true),
        );
        $rows = array_map(
            static fn(int $id): array => (
                ['id' => $id] + array_map(static fn(array $choices) => $pick([...$choices, null]), $values)
            ),
            range(1, 24),
        );
        $table = $this->path('t');
        self::write($rows, to_delta($table)->withMaxRowsPerFile(2), $schema);
        $condition = static function (int $depth) use (&$condition, $pick, $values): ScalarFunction {
            $name = $pick(array_keys($values));
            $method = $pick(['equals', 'notEquals', 'lessThan', 'lessThanEqual', 'greaterThan', 'greaterThanEqual']);

            return match (mt_rand(0, $depth === 0 ? 4 : 7)) {
                0, 1 => ref($name)->{$method}(lit($pick($values[$name]))),
                2 => lit($pick($values[$name]))->{$method}(ref($name)),
                3 => $pick([ref($name)->isNull(), ref($name)->isNotNull()]),
                4 => ref($name)->isIn([$pick($values[$name]), $pick($values[$name])]),
                5 => not($condition($depth - 1)),
                6 => all($condition($depth - 1), $condition($depth - 1)),
                7 => any($condition($depth - 1), $condition($depth - 1)),
            };
        };

        for ($case = 0; $case < 150; $case++) {
            $filter = $condition(2);

            self::assertSame(
                self::ids(self::read(from_array($rows, $schema))->filter($filter)),
                self::ids(self::read($table)->filter($filter)),
                $filter->toString(),
            );
        }
    }
}
