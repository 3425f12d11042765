<?php

declare(strict_types=1);

namespace Flow\Tests\Frame;

use DateInterval;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Testing\FrameAssertions;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Planning\Logical\Stage;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\AssertionFailedError;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_sequence_number;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;

final class LookingTest extends FlowTestCase
{
    use FrameAssertions;

    public function test_head_gives_the_first_rows(): void
    {
        self::assertSame([['n' => 1], ['n' => 2]], self::numbers(9)->head(2)->toArray());
        self::assertSame(5, self::numbers(9)->head()->count());
    }

    public function test_a_seed_picks_the_same_rows_however_the_frame_runs(): void
    {
        $lots = array_map(static fn(int $row) => hash('xxh128', "7:{$row}"), range(0, 999));
        asort($lots, SORT_STRING);
        $winners = array_map(static fn(int $row) => $row + 1, array_slice(array_keys($lots), 0, 20));
        sort($winners);

        foreach ([self::config(), self::config()->threads(3)->morselRows(7)] as $config) {
            $frame = data_frame($config)->read(from_sequence_number('n', 1, 1000));

            self::assertSame($winners, $frame->sample(20, seed: 7)->fetch()->reduceToArray('n'));
        }
    }

    public function test_a_sample_is_a_number_of_rows_or_a_fraction(): void
    {
        $frame = self::numbers(4000);
        $unseeded = $frame->sample(10);
        $tenth = $frame->sample(0.1, seed: 1)->fetch()->reduceToArray('n');

        self::assertEqualsWithDelta(400, count($tenth), 60);
        self::assertEqualsWithDelta(2000, array_sum($tenth) / count($tenth), 200);
        self::assertSame([0, 0, 4000, 4000], array_map(static fn($size) => $frame->sample($size)->count(), [
            0,
            0.0,
            1.0,
            5000,
        ]));
        self::assertSame($unseeded->toArray(), $unseeded->toArray());
        self::assertNotSame($unseeded->toArray(), $frame->sample(10)->toArray());
        self::assertStringContainsString('Top: 10', $unseeded->explain()->toString());
        self::assertFails(
            InvalidArgumentException::class,
            'from 0.0 to 1.0, but got 1.5',
            static fn() => $frame->sample(1.5),
        );
    }

    public function test_value_counts_puts_the_most_frequent_first(): void
    {
        $frame = self::flow()
            ->read(from_array(array_map(static fn($s) => ['s' => $s], ['a', null, 'B', 'b', null, 'b'])));

        self::assertSame(
            [
                ['s' => null, 'count' => 2],
                ['s' => 'b', 'count' => 2],
                ['s' => 'a', 'count' => 1],
                ['s' => 'B', 'count' => 1],
            ],
            $frame->valueCounts('s')->toArray(),
        );
        self::assertSame(
            [['count' => 'b', "count'" => 3]],
            $frame->valueCounts(ref('s')->lower()->as('count'))->head(1)->toArray(),
        );
    }

    /** The figures of `n` are those of DuckDB's avg, stddev_samp and quantile_cont. */
    public function test_describe_gives_a_row_for_each_column(): void
    {
        $csv = $this->file('t.csv', "n,code,day,ok\n1,9,2024-01-31,true\n2,10,2024-01-05,true\n10,x,,false\n,9,,\n");
        $frame = self::flow()
            ->read(from_csv($csv))
            ->withColumn('l', lit([1]))
            ->describe();
        $row = static fn(...$values) => array_combine($frame->schema()->names(), $values);

        self::assertFrameEquals(
            [
                $row('n', 'integer', 3, 1, 3, 4.333_333_333_333_333, 4.932_882_862_316_247, '1', 1.5, 2.0, 6.0, '10'),
                $row('code', 'string', 4, 0, 3, null, null, '10', null, null, null, 'x'),
                $row('day', 'date', 2, 2, 2, null, null, '2024-01-05', null, null, null, '2024-01-31'),
                $row('ok', 'boolean', 3, 1, 2, null, null, null, null, null, null, null),
                $row('l', 'list<integer>', 4, 0, null, null, null, null, null, null, null, null),
            ],
            $frame,
            delta: 1e-12,
        );
        self::assertFrameEquals(
            [$row('n', 'integer', 0, 0, 0, null, null, null, null, null, null, null)],
            self::numbers(3)->limit(0)->describe(),
        );
    }

    public function test_diff_gives_what_was_added_removed_and_changed(): void
    {
        $frame = static fn(int $scale, array $rows) => self::flow()
            ->read(from_array($rows, schema(
                int_schema('id', nullable: true),
                decimal_schema('price', 9, $scale, nullable: true),
                str_schema('name', nullable: true),
            )));
        $before = $frame(2, [[1, '10', 'a'], [2, '5', 'b'], [3, null, 'c'], [null, null, null], [4, '1', null]]);
        $after = $frame(4, [[5, null, null], [null, null, null], [3, '7', 'C'], [1, '10', 'a'], [4, '1', '']])->select(
            'name',
            'id',
            'price',
        );
        $row = static fn(...$values) => array_combine([
            'id',
            'change',
            'columns',
            'price',
            'price_other',
            'name',
            'name_other',
        ], $values);

        self::assertSame(
            [
                $row(2, 'removed', null, '5.00', null, 'b', null),
                $row(3, 'changed', 'price, name', null, '7.0000', 'c', 'C'),
                $row(4, 'changed', 'name', '1.00', '1.0000', null, ''),
                $row(5, 'added', null, null, null, null, null),
            ],
            $before->diff($after, on: ['id'])->toArray(),
        );
        self::assertSame([], $before->diff($before, on: ['id', 'price', 'name'])->toArray());
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            'Did you mean "id"?',
            $before->diff($after, 'Id')->schema(...),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'only the first has "name". Did you mean "nam"?',
            $before->diff($after->rename('name', 'nam'), 'id')->schema(...),
        );
    }

    public function test_the_rows_are_worked_on_natively(): void
    {
        if (!self::backend()->isNative()) {
            self::markTestSkipped('Needs the native backend.');
        }

        $frame = self::flow()->read(from_csv($this->file('t.csv', "n,s,day,ok\n1,a,2024-01-31,true\n2,b,,false\n")));
        $inPhp = static fn(DataFrame $frame) => [
            substr_count($frame->explain()->toString(Stage::execution), 'in PHP'),
            $frame->run(analyze: true)->declines(),
        ];

        foreach ([
            $frame->sample(1),
            $frame->sample(0.5),
            $frame->valueCounts('s'),
            $frame->describe(),
            $frame->diff($frame->head(1), 'n'),
        ] as $looked) {
            self::assertSame([0, []], $inPhp($looked));
        }
    }

    public function test_nested_columns_are_compared_natively(): void
    {
        $schema = schema(
            int_schema('id'),
            definition_from_type('l', type_list(type_optional(type_float())), true),
            definition_from_type('s', type_structure([
                'a' => type_string(),
                'm' => type_map(type_string(), type_string()),
            ])),
        );
        $row = static fn(int $id, ?array $list, string $a = '', array $map = []) => [
            'id' => $id,
            'l' => $list,
            's' => ['a' => $a, 'm' => $map],
        ];
        $frame = static fn(array $rows): DataFrame => self::flow()->read(from_array($rows, $schema));
        $first = $frame([$row(1, [0.0]), $row(2, []), $row(3, null), $row(4, [null], 'ab', [
                'c' => '',
            ]), $row(4, [null], 'ab', ['c' => ''])]);
        $other = $frame([$row(1, [-0.0]), $row(2, null), $row(3, null), $row(4, [null], 'a', ['bc' => ''])]);

        foreach ([
            [[1, 2, 3, 4], $first->distinct()],
            [[2, 4], $first->except($other)],
            [[1, 3], $first->intersect($other)],
            [[2, 4, 4], $first->diff($other, 'id')],
            [[1, 2, 3, 4], $first->groupBy('l', 's')->aggregate(['id' => max('id')])],
        ] as [$ids, $result]) {
            self::assertSame($ids, array_column($result->toArray(), 'id'));
            self::assertSame(
                !self::backend()->isNative(),
                preg_match('/Runs: in PHP(?! \(ArrayExtractor)/', $result->explain()->toString(Stage::execution)) === 1,
            );
            self::assertSame([], $result->run(analyze: true)->declines());
        }
    }

    public function test_describe_spells_times_as_a_clock_does_and_takes_a_frame_of_no_columns(): void
    {
        $before = new DateInterval('PT26H3M4S');
        [$before->invert, $before->f] = [1, 0.25];
        $frame = self::flow()->read(from_array([['t' => new DateInterval('PT3H')], ['t' => $before]]));

        self::assertSame(
            [['min' => '-26:03:04.250000', 'max' => '03:00:00']],
            $frame->describe()->select('min', 'max')->toArray(),
        );
        self::assertSame([], $frame->select()->describe()->toArray());
    }

    public function test_the_assertion_says_where_frames_differ(): void
    {
        $actual = self::flow()
            ->read(from_array([['id' => 1, 'x' => 0.1 + 0.2, 's' => ''], ['id' => 2, 'x' => NAN, 's' => 'b']]));
        $rows = [['id' => 1, 'x' => 0.3, 's' => ''], ['id' => 2, 'x' => NAN, 's' => 'b']];
        $fails = static fn(string|array $lines, mixed ...$arguments) => self::assertFails(
            AssertionFailedError::class,
            $lines,
            static fn() => self::assertFrameEquals(...$arguments),
        );

        self::assertFrameEquals($actual, $actual->fetch());
        self::assertFrameEquals(array_reverse($rows), $actual, ignoreOrder: true, delta: 1e-9);
        $fails('Row 0, column "x": expected 0.3, but got 0.30000000000000004.', $rows, $actual);
        $fails(
            'Row 0, column "s": expected null, but got "".',
            [['s' => null] + $rows[0], $rows[1]],
            $actual,
            delta: 1.0,
        );
        $fails(['Expected 1 rows, but got 2.', 'Unexpected row 1: {"id":2,'], $actual->head(1), $actual);
        $fails(
            ['Missing row 1: {"id":1,', 'Unexpected row 1: {"id":2,'],
            [$rows[0], $rows[0]],
            $actual,
            ignoreOrder: true,
            delta: 1.0,
        );
        $fails(
            'Column "id": expected float, but got integer.',
            $actual->withColumn('id', ref('id')->cast('float')),
            $actual,
        );
        $fails('Expected the columns id, x, but got id, x, s.', $actual->drop('s'), $actual);
        $fails('Row 0: expected the columns id, but got id, x, s.', [['id' => 1]], $actual);
        $fails('does not fit the actual type', [['id' => 1.5] + $rows[0]], $actual);
        $fails("Mine\nThe frames differ.", [], $actual, message: 'Mine');
        $fails('And 20 more.', self::numbers(30), self::numbers(30)->withColumn('n', 0));
    }

    private static function numbers(int $last): DataFrame
    {
        return self::flow()->read(from_sequence_number('n', 1, $last));
    }
}
