<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Values\NullsOrder;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\count_distinct;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\first;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\median;
use function Flow\ETL\DSL\quantile;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\row_number;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\window;
use function Flow\Types\DSL\type_decimal;

/** Some routes of the engine open only for more rows than the parity test makes. Plain loops give the answers here. */
final class LongInputsTest extends FlowTestCase
{
    private const ROWS = 6000;

    public static function joins(): iterable
    {
        $keys = [
            'dense' => static fn(int $number) => $number,
            'sparse' => static fn(int $number) => ($number * 37) - 9000,
            'at the top of the range' => static fn(int $number) => PHP_INT_MAX - ($number * 9),
            'repeated' => static fn(int $number) => intdiv($number, 3) * 50,
            'text' => static fn(int $number) => str_repeat("k{$number}", 1 + ($number % 5)),
        ];

        foreach ($keys as $name => $key) {
            yield "{$name}, one table" => [$key, 1];
            yield "{$name}, shards" => [$key, 8];
        }
    }

    /** @dataProvider joins */
    #[DataProvider('joins')]
    public function test_full_join_in_which_most_rows_have_no_match(callable $key, int $threads): void
    {
        $left = self::made(static fn($id) => ['id' => $id, 'key' => ($id % 50) === 1 ? null : $key(($id * 7) % 5003)]);
        $right = array_map(static fn($id) => ['other' => $id, 'match' => $key($id * 3)], range(0, 2400));
        $right = [...$right, ...array_map(static fn($id) => ['other' => -$id, 'match' => $key($id)], range(1, 9))];
        [$byKey, $unmatched, $expected] = [[], array_column($right, null, 'other'), []];

        foreach ($right as $row) {
            $byKey[$row['match']][] = $row;
        }

        foreach ($left as $row) {
            foreach ($byKey[$row['key'] ?? ''] ?? [['other' => null, 'match' => null]] as $match) {
                $expected[] = $row + $match;
                unset($unmatched[$match['other'] ?? '']);
            }
        }

        foreach ($unmatched as $row) {
            $expected[] = ['id' => null, 'key' => null] + $row;
        }

        $joined = self::read($left, $threads)->join(self::read($right), join_on(['key' => 'match']), 'full');

        self::assertSame($expected, $joined->fetch()->toArray());
    }

    public function test_few_groups_of_several_keys(): void
    {
        $rows = self::made(static fn($id) => [
            'a' => [-1, null, 0][$id % 3],
            'b' => ['a string too long for a view', '', null, 'a string too long for a vie.'][$id % 4],
            'value' => ($id * $id) % 1013,
        ]);
        $groups = [];

        foreach ($rows as $row) {
            $groups[json_encode([$row['a'], $row['b']])][] = $row['value'];
        }

        $expected = array_map(
            static fn($key, $values) => [
                ...json_decode($key),
                array_sum($values),
                \count($values),
                \count(array_unique($values)),
            ],
            array_keys($groups),
            $groups,
        );
        $totals = self::read($rows)->groupBy(['a', 'b'])->aggregate(sum('value'), count(), count_distinct('value'));

        self::assertSame($expected, $totals->fetch()->toArray(withKeys: false));
    }

    public function test_decimal_sum_may_pass_128_bits_on_its_way(): void
    {
        $largest = str_repeat('9', 38);
        $rows = self::made(static fn($id) => ['value' => $id < (self::ROWS / 2) ? $largest : "-{$largest}"]);
        $total = self::flow()
            ->read(from_array([...$rows, ['value' => '-5']], schema(decimal_schema('value', 38, 0))))
            ->aggregate([sum('value')]);

        self::assertSame([['value_sum' => '-5']], $total->fetch()->toArray());
    }

    public function test_first_rows_of_many_keys(): void
    {
        $rows = self::made(static fn($id) => ['id' => $id, 'key' => $id < 3000 ? $id % 4 : ($id * $id) % 4001]);
        $byKey = [];

        foreach ($rows as $row) {
            $byKey[$row['key']][] = $row + ['place' => \count($byKey[$row['key']] ?? []) + 1];
        }

        $numbered = self::read($rows)
            ->withColumn('place', row_number()->over(window()->partitionBy('key')->orderBy('id')));

        self::assertSame(array_merge(...$byKey), $numbered->fetch()->toArray());
        self::assertSame(
            array_column(array_column($byKey, 0), 'id'),
            self::read($rows)->dropDuplicates(ref('key'))->fetch()->reduceToArray('id'),
        );
    }

    public static function several_keys(): iterable
    {
        yield 'flags' => [static fn($id) => [['A', 'N', 'R'][$id % 3], ($id % 7) + 60]];
        yield 'flags, then words' => [static fn($id) => [$id < 2000 ? 'A' : str_repeat('word', $id % 5), $id % 2]];
        yield 'a null now and then' => [static fn($id) => [($id % 1700) === 900 ? null : 'A', $id % 5]];
        yield 'either side of zero' => [static fn($id) => ['A', ($id % 5) - 2]];
        yield 'strings that join to the same' => [
            static fn($id) => [
                str_repeat('x', [20, 0, 253, 254, 255, 256, 12, 13][$id % 8]),
                ($id % 11) === 0 ? null : str_repeat('x', [0, 1, 2, 12, 13][$id % 5]),
            ],
        ];
    }

    /** @dataProvider several_keys */
    #[DataProvider('several_keys')]
    public function test_groups_and_joins_by_two_columns(callable $key): void
    {
        $rows = self::made(static fn($id) => array_combine(['a', 'b'], $key($id)) + ['id' => $id]);
        [$groups, $joined] = [[], []];

        foreach ($rows as ['a' => $a, 'b' => $b, 'id' => $id]) {
            $group = json_encode([$a, $b]);
            $groups[$group] = ['x' => $a, 'y' => $b, 'total' => ($groups[$group]['total'] ?? 0) + $id];
        }

        foreach ($rows as ['a' => $a, 'b' => $b]) {
            $joined[] = $a === null || $b === null ? null : $groups[json_encode([$a, $b])]['total'];
        }

        $read = static fn() => data_frame(self::config()->threads(3)->morselRows(1000))->read(from_array($rows));

        self::assertSame(
            array_map(array_values(...), array_values($groups)),
            $read()->groupBy(['a', 'b'])->aggregate(sum('id'))->fetch()->toArray(withKeys: false),
        );
        self::assertSame(
            $joined,
            $read()
                ->join(self::read(array_values($groups)), join_on(['a' => 'x', 'b' => 'y']), 'left')
                ->fetch()
                ->reduceToArray('total'),
        );
    }

    public function test_integer_sums_near_and_beyond_what_one_word_holds(): void
    {
        foreach ([(1 << 45) - 1, 1 << 45, -(1 << 45), -(1 << 45) - 1, PHP_INT_MAX] as $large) {
            $rows = self::made(static fn($id) => ['value' => $id < (self::ROWS / 2) ? $large : -$large]);
            $total = self::read([...$rows, ['value' => 7]])->aggregate([sum('value')]);

            self::assertSame([['value_sum' => 7]], $total->fetch()->toArray());
        }
    }

    public function test_many_groups_of_which_one_has_most_rows(): void
    {
        $rows = array_map(
            static fn($id) => ['key' => ($id % 10) === 3 ? ($id % 20_011) * 1_000_003 : 0, 'value' => $id % 13],
            range(0, 40_000),
        );
        $groups = [];

        foreach ($rows as $row) {
            $groups[$row['key']][] = $row['value'];
        }

        $expected = array_map(
            static fn($key, $values) => [$key, $values[0], array_sum($values), \count(array_unique($values))],
            array_keys($groups),
            $groups,
        );
        $totals = self::read($rows, threads: 2)
            ->groupBy('key')
            ->aggregate(first('value'), sum('value'), count_distinct('value'));

        self::assertSame($expected, $totals->fetch()->toArray(withKeys: false));
    }

    public function test_few_groups_with_very_many_distinct_values(): void
    {
        $path = $this->path('values.csv');
        $line = static fn($id) => sprintf("%d,%d,a long enough text %d\n", $id % 2, $id % 150_001, $id % 140_000);
        file_put_contents($path, ["key,number,text\n", ...array_map($line, range(0, 239_999))]);
        $counts = data_frame(self::config()->threads(2))
            ->read(from_csv($path))
            ->groupBy('key')
            ->aggregate(count_distinct('number'), count_distinct('text'));

        self::assertSame([[0, 120_000, 70_000], [1, 120_000, 70_000]], $counts->fetch()->toArray(withKeys: false));
    }

    public function test_running_total_over_a_long_partition(): void
    {
        $rows = self::made(static fn($id) => ['id' => $id]);
        $totals = self::read($rows)->withColumn('total', sum('id')->over(window()->orderBy('id')));

        self::assertSame(
            self::made(static fn($id) => intdiv($id * ($id + 1), 2)),
            $totals->fetch()->reduceToArray('total'),
        );
    }

    public static function large_groups(): iterable
    {
        yield 'scattered' => [static fn($id) => ($id * 7919) % 100_003];
        yield 'ascending' => [static fn($id) => $id];
        yield 'two values' => [static fn($id) => $id < 90_000 ? 1 : 2];
        yield 'a sample that misleads' => [static fn($id) => ($id % 2) === 0 ? -$id : $id];
    }

    /** @dataProvider large_groups */
    #[DataProvider('large_groups')]
    public function test_quantiles_of_large_groups(callable $value): void
    {
        $line = static fn($id) => sprintf("%d,%d\n", $id < 180_000 ? 0 : 1, $value($id));
        $path = $this->file('values.csv', "key,value\n" . implode('', array_map($line, range(0, 250_000))));
        $expected = [];

        foreach ([range(0, 179_999), range(180_000, 250_000)] as $ids) {
            $values = array_map($value, $ids);
            sort($values);
            [$low, $beyond] = [intdiv(15 * (\count($ids) - 1), 16), (15 * (\count($ids) - 1)) % 16];
            $expected[] = [
                ($values[intdiv(\count($ids) - 1, 2)] + $values[intdiv(\count($ids), 2)]) / 2.0,
                $values[$low] + ((($values[$low + 1] - $values[$low]) * $beyond) / 16.0),
                (float) $values[0],
                (float) end($values),
            ];
        }

        foreach ([1, 3] as $threads) {
            $frame = data_frame(self::config()->threads($threads))->read(from_csv($path));
            $quantiles = array_map(static fn($at) => quantile('value', $at)->as("at {$at}"), [0.9375, 0, 1]);
            $groups = $frame->groupBy('key')->aggregate(median('value'), ...$quantiles);

            self::assertSame($expected, $groups->drop('key')->fetch()->toArray(false));
        }
    }

    public function test_quantiles_of_large_groups_among_many_past_the_budget(): void
    {
        // The even numbers up to 80,000 are in two groups, and each odd one is alone.
        $line = static fn($id) => sprintf("%d,%d\n", ($id % 2) === 0 ? $id % 4 : $id, $id);
        $path = $this->file('values.csv', "key,value\n" . implode('', array_map($line, range(0, 80_003))));

        foreach (['64M', '4M'] as $budget) {
            $groups = data_frame(self::config()->threads(3)->morselRows(2000)->maxMemory($budget))
                ->read(from_csv($path))
                ->groupBy('key')
                ->aggregate(quantile('value', 0.9), median(ref('value')->cast(type_decimal(9, 0)))->as('exact'));

            self::assertSame(
                [
                    [0, 72_000.0, '40000.0'],
                    [1, 1.0,      '1.0'],
                    [2, 72_002.0, '40002.0'],
                ],
                array_slice($groups->sortBy('key')->fetch()->toArray(false), 0, 3),
            );
        }
    }

    public static function first_keys(): iterable
    {
        yield 'integers with ties' => [static fn($id) => ($id * $id) % 101];
        yield 'floats' => [static fn($id) => [NAN, -0.0, 0.0, INF, -INF][$id % 700] ?? (float) (($id * 7919) % 1013)];
        yield 'text' => [static fn($id) => str_repeat('ab', $id % 9) . (($id * 7919) % 1013)];
        yield 'a few nulls' => [static fn($id) => ($id % 900) === 899 ? null : ($id * 7919) % 1013];
        yield 'nearly all null' => [static fn($id) => ($id % 900) === 899 ? $id : null];
    }

    /** @dataProvider first_keys */
    #[DataProvider('first_keys')]
    public function test_top_rows_are_the_first_of_the_whole_sort(callable $key): void
    {
        $rows = self::made(static fn($id) => ['id' => $id, 'key' => $key($id), 'tie' => $id % 3]);

        foreach (NullsOrder::cases() as $nulls) {
            foreach ([ref('key')->asc($nulls), ref('key')->desc($nulls)] as $order) {
                $sorted = static fn() => self::read($rows)->sortBy([$order, ref('tie')->desc()]);

                self::assertSame(
                    array_slice($sorted()->fetch()->reduceToArray('id'), 0, 20),
                    $sorted()->limit(20)->fetch()->reduceToArray('id'),
                );
            }
        }
    }

    private static function made(callable $row): array
    {
        return array_map($row, range(0, self::ROWS - 1));
    }

    private static function read(array $rows, int $threads = 4): DataFrame
    {
        return data_frame(self::config()->threads($threads)->morselRows(250))->read(from_array($rows));
    }
}
