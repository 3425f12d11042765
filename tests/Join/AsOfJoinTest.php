<?php

declare(strict_types=1);

namespace Flow\Tests\Join;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Planning\Logical\Stage;
use Flow\Tests\Parity\Dice;
use Flow\Tests\Parity\TinyBudget;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\JoinRules;

use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;

final class AsOfJoinTest extends FlowTestCase
{
    public function test_it_takes_the_latest_right_row_at_or_before_and_of_ties_the_last(): void
    {
        $sales = self::frame(['sku', 'ts'], [
            ['a', 25],
            ['b', 25],
            ['a', 10],
            ['a', 9],
            ['a', null],
            [null, 25],
            ['c', 25],
            ['a', 30],
        ]);

        self::assertSame(
            [22, 5, 1, null, null, null, null, 3],
            $sales->joinAsOf(self::prices(), on: ['ts' => 'valid_from'], by: ['sku'])->fetch()->reduceToArray('price'),
        );
    }

    public function test_columns_of_one_name_appear_once_unless_there_is_a_prefix(): void
    {
        [$sales, $prices] = [self::frame(['sku', 'ts'], [['b', 15]]), self::prices()->rename('valid_from', 'ts')];

        self::assertSame(
            [['sku' => 'b', 'ts' => 15, 'price' => 5]],
            $sales->joinAsOf($prices, 'ts', 'sku')->fetch()->toArray(),
        );
        self::assertSame(
            [['sku' => 'b', 'ts' => 15, 'sku_of_price' => 'a', 'price' => 1]],
            $sales->joinAsOf($prices, 'ts', suffix: '_of_price')->fetch()->toArray(),
        );
        self::assertSame(
            [['b', 15, 'b', 5, 5]],
            $sales->joinAsOf($prices, 'ts', 'sku', prefix: 'p_')->fetch()->toArray(withKeys: false),
        );
    }

    public function test_a_date_is_its_midnight_in_the_zone_of_the_other_side(): void
    {
        $sales = self::flow()
            ->read(from_array([
                ['ts' => '2026-03-01 23:30:00'],
                ['ts' => '2026-03-02 00:30:00'],
            ], schema(datetime_schema('ts', zone: 'Europe/Berlin'))));
        $rates = self::frame(['day', 'rate'], [['2026-03-01', 1], ['2026-03-02', 2]])
            ->withColumn('day', ref('day')->cast('date'));

        self::assertSame([1, 2], $sales->joinAsOf($rates, ['ts' => 'day'])->fetch()->reduceToArray('rate'));
    }

    public function test_no_rule_drops_a_later_right_row_and_so_lets_an_earlier_one_match(): void
    {
        $joined = data_frame(self::config()->optimizer(JoinRules::from(0)))->read(from_array(array_fill(0, 20, [
            'sku' => 'a',
            'ts' => 25,
        ])))->joinAsOf(self::prices(), ['ts' => 'valid_from'], 'sku');

        self::assertSame(0, $joined->filter(ref('price')->lessThan(2))->count());
        self::assertSame(0, $joined->join(self::frame(['price'], [[1]]), 'price', 'inner')->count());
        self::assertSame(20, $joined->join(self::frame(['price'], [[22]]), 'price', 'inner')->count());
    }

    public function test_any_budget_gives_the_matches_of_a_plain_search(): void
    {
        foreach (range(0, 11) as $seed) {
            $dice = new Dice($seed);
            $time = static fn(int $n): int|string => ($seed % 2) === 0 ? $n : "t{$n}";
            $side = static fn(): array => array_map(
                static fn(int $id): array => [
                    'id' => $id,
                    'key' => $dice->pick([1, 1, 1, 2, null]),
                    'at' => $dice->chance(10) ? null : $time($dice->between(10, 25)),
                ],
                range(0, 39),
            );
            [$left, $right, $by, $expected] = [$side(), $side(), ($seed % 3) === 0 ? [] : ['key'], []];

            foreach ($left as $row) {
                $earlier = array_filter(
                    $right,
                    static fn(array $other): bool => (
                        $row['at'] !== null
                        && $other['at'] !== null
                        && $other['at'] <= $row['at']
                        && ($by === [] || $row['key'] !== null && $other['key'] === $row['key'])
                    ),
                );
                usort($earlier, static fn(array $first, array $second) => $first['at'] <=> $second['at']);
                $expected[] = array_pop($earlier)['id'] ?? null;
            }

            foreach ([self::config(), TinyBudget::config($dice, self::backend())->value] as $config) {
                $joined = data_frame($config)
                    ->read(from_array($left))
                    ->joinAsOf(data_frame()->read(from_array($right)), 'at', $by, 'r_');

                self::assertSame($expected, $joined->sortBy('id')->fetch()->reduceToArray('r_id'), "seed {$seed}");
            }
        }
    }

    public function test_explain_names_it(): void
    {
        $plan = self::frame(['sku', 'ts'], [['a', 1]])
            ->joinAsOf(self::prices(), ['ts' => 'valid_from'], 'sku')
            ->explain();

        self::assertStringContainsString('On: sku = sku AND ts >= latest valid_from', $plan->toString());
        self::assertStringContainsString('AsOfJoinProcessor', $plan->toString(Stage::physical));
    }

    public function test_mistakes_are_found_before_a_row_is_read(): void
    {
        $schema = static fn(mixed $time, array $on) => static fn() => self::frame(['ts'], [[$time]])
            ->joinAsOf(self::prices(), $on)
            ->schema();

        self::assertFails(
            InvalidArgumentException::class,
            ['joinAsOf()', 'one column'],
            $schema(1, ['ts' => 'valid_from', 'sku']),
        );
        self::assertFails(
            InvalidArgumentException::class,
            ['joinAsOf()', 'one column'],
            $schema(1, [ref('ts')->lessThan(1)]),
        );
        self::assertFails(
            InvalidArgumentException::class,
            ['"ts"', 'float', 'cast()'],
            $schema(1.5, ['ts' => 'valid_from']),
        );
        self::assertFails(SchemaDefinitionNotFoundException::class, '"valid_from"', $schema(1, ['ts' => 'validfrom']));
    }

    private static function prices(): DataFrame
    {
        return self::frame(['sku', 'valid_from', 'price'], [
            ['a', 30, 3],
            ['a', 20, 2],
            ['b', 5, 5],
            ['a', 10, 1],
            ['a', null, 7],
            [null, 1, 8],
            ['a', 20, 22],
        ]);
    }

    private static function frame(array $names, array $rows): DataFrame
    {
        return self::flow()->read(from_array(array_map(static fn(array $row) => array_combine($names, $row), $rows)));
    }
}
