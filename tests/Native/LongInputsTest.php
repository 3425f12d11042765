<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Flow\ETL\API\DataFrame;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\count_distinct;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\row_number;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\window;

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

    private static function made(callable $row): array
    {
        return array_map($row, range(0, self::ROWS - 1));
    }

    private static function read(array $rows, int $threads = 4): DataFrame
    {
        return data_frame(self::config()->threads($threads)->morselRows(250))->read(from_array($rows));
    }
}
