<?php

declare(strict_types=1);

namespace Flow\Tests\Reshaping;

use DateTimeImmutable;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotUniqueException;
use Flow\ETL\Foundation\Exception\SchemaNotDerivableException;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\collect;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\discover_pivot_values;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\pivot_values;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\sum;

final class PivotTest extends FlowTestCase
{
    public function test_declared_values_become_columns_and_unseen_cells_are_null(): void
    {
        $pivot = self::sales()
            ->groupBy('shop')
            ->pivot(ref('fruit'), pivot_values('pear', 'apple', 'kiwi'));

        self::assertSame(
            [
                ['shop' => 'north', 'pear' => 2, 'apple' => 5, 'kiwi' => null],
                ['shop' => 'south', 'pear' => null, 'apple' => 8, 'kiwi' => null],
                ['shop' => 'west', 'pear' => null, 'apple' => null, 'kiwi' => null],
            ],
            $pivot->aggregate(sum('amount'))->fetch()->toArray(),
        );
        self::assertSame(['north', 1, 2, null], $pivot->aggregate(count())->fetch()->toArray(false)[0]);
    }

    public function test_a_key_of_either_zero_shows_as_the_positive_one(): void
    {
        $row = self::flow()
            ->read(from_array([['key' => -0.0, 'side' => 'a'], ['key' => 0.0, 'side' => 'b']]))
            ->groupBy('key')
            ->pivot(ref('side'), pivot_values('a', 'b'))
            ->aggregate(count())
            ->fetch()
            ->toArray();

        self::assertSame('[{"key":0.0,"a":1,"b":1}]', json_encode($row, JSON_PRESERVE_ZERO_FRACTION));
    }

    public function test_discovered_values_are_sorted_with_null_last(): void
    {
        $names = static fn(string $column) => self::sales()
            ->groupBy('shop')
            ->pivot(ref($column), discover_pivot_values())
            ->aggregate(count())
            ->schema()
            ->names();

        self::assertSame(['shop', 'apple', 'fig', 'pear', 'null'], $names('fruit'));
        self::assertSame(['shop', '1', '2', '4', '8', '16', '32'], $names('amount'));
    }

    public function test_rows_without_a_value_get_a_column_of_their_own(): void
    {
        $frame = self::flow()
            ->read(from_array([
                ['team' => 'x', 'role' => null, 'hours' => 3],
                ['team' => 'x', 'role' => 'null', 'hours' => 40],
                ['team' => 'y', 'role' => null, 'hours' => 500],
                ['team' => 'x', 'role' => null, 'hours' => 4],
            ]));
        $pivot = static fn($values) => $frame->groupBy('team')->pivot(ref('role'), $values)->aggregate(sum('hours'));

        foreach ([
            discover_pivot_values(),
            pivot_values('null', null),
            pivot_values(null, 'null', ...range(1, 70)),
        ] as $values) {
            self::assertSame(
                [['x', 40, 7], ['y', null, 500]],
                $pivot($values)->select('team', 'null', 'null_')->fetch()->toArray(withKeys: false),
            );
        }

        self::assertSame(
            [['team' => 'x', 'null' => 40], ['team' => 'y', 'null' => null]],
            $pivot(pivot_values('null'))->fetch()->toArray(),
        );
    }

    public function test_a_value_that_the_column_cannot_hold_takes_no_others_cells(): void
    {
        $frame = self::flow()
            ->read(from_array([
                ['rate' => '0.08'],
                ['rate' => null],
            ], schema(decimal_schema('rate', 3, 2, nullable: true))));

        foreach ([[], range(10, 80)] as $more) {
            $table = $frame
                ->groupBy([])
                ->pivot(ref('rate'), pivot_values('0.075', '0.08', ...$more))
                ->aggregate(count());

            self::assertSame([[null, 1]], $table->select('0.075', '0.08')->fetch()->toArray(withKeys: false));
        }
    }

    public function test_values_are_read_as_the_columns_type(): void
    {
        $frame = self::flow()
            ->read(from_array(
                [
                    ['year' => '2024', 'day' => new DateTimeImmutable('2024-02-29 UTC'), 'n' => 1],
                    ['year' => 'never', 'day' => null, 'n' => 2],
                ],
                schema(str_schema('year'), date_schema('day', true), int_schema('n')),
            ));
        $pivot = static fn(string $column, $values) => $frame
            ->groupBy([])
            ->pivot(ref($column), $values)
            ->aggregate(sum('n'))
            ->fetch()
            ->toArray();

        self::assertSame([[2024 => 1]], $pivot('year', pivot_values(2024)));
        self::assertSame([['2024-02-29' => 1]], $pivot('day', pivot_values('2024-02-29')));
        self::assertSame([['2024-02-29' => 1, 'null' => 2]], $pivot('day', discover_pivot_values()));
        self::assertSame([['1.5' => null, 2 => 2]], $pivot('n', pivot_values('1.5', '2')));
        self::assertFails(
            InvalidArgumentException::class,
            '"two" cannot be in a column of integer',
            static fn() => $pivot('n', pivot_values('two')),
        );
    }

    public function test_a_wide_pivot_gives_the_same_cells(): void
    {
        $pivot = static fn(int $last) => self::sales()
            ->groupBy(ref('shop')->as('place'))
            ->pivot(ref('amount'), pivot_values(...range(1, $last)))
            ->aggregate(collect('fruit'));
        $narrow = $pivot(16);
        $wide = $pivot(2000)->select(...$narrow->schema()->names());

        self::assertSame($narrow->schema()->toString(), $wide->schema()->toString());
        self::assertSame($narrow->fetch()->toArray(), $wide->fetch()->toArray());
    }

    public function test_discovery_performs_no_write(): void
    {
        $pivot = self::sales()
            ->write(to_csv($this->path('sales.csv')))
            ->groupBy('shop')
            ->pivot(ref('fruit'), discover_pivot_values());
        self::assertFileDoesNotExist($this->path('sales.csv'));

        self::assertSame(3, $pivot->aggregate(count())->count());
        self::assertFileExists($this->path('sales.csv'));
    }

    public function test_discovery_refuses_too_many_values_and_a_source_that_runs_once(): void
    {
        $once = self::flow()->read(from_array((static fn() => yield ['a' => 1])(), schema(int_schema('a'))));

        self::assertFails(
            InvalidArgumentException::class,
            '"fruit" has more than 2 values',
            static fn() => self::sales()->groupBy('shop')->pivot(ref('fruit'), discover_pivot_values(2)),
        );
        self::assertFails(
            SchemaNotDerivableException::class,
            'pivot_values()',
            static fn() => $once->groupBy([])->pivot(ref('a'), discover_pivot_values()),
        );
    }

    public function test_mistakes_are_refused(): void
    {
        $pivot = static fn(string $value) => self::sales()->groupBy('shop')->pivot(ref('fruit'), pivot_values($value));

        self::assertFails(
            InvalidArgumentException::class,
            'exactly one aggregation',
            static fn() => $pivot('fig')->aggregate(count(), sum('amount')),
        );
        self::assertFails(
            SchemaDefinitionNotUniqueException::class,
            'shop',
            static fn() => $pivot('shop')->aggregate(count())->schema(),
        );
        self::assertFails(InvalidArgumentException::class, '"1" twice', static fn() => pivot_values(1, '1'));
        self::assertFails(InvalidArgumentException::class, 'at least one value', static fn() => pivot_values());
    }

    private static function sales(): DataFrame
    {
        return self::flow()
            ->read(from_array([
                ['shop' => 'north', 'fruit' => 'apple', 'amount' => 1],
                ['shop' => 'north', 'fruit' => 'pear', 'amount' => 2],
                ['shop' => 'south', 'fruit' => 'apple', 'amount' => 8],
                ['shop' => 'north', 'fruit' => 'apple', 'amount' => 4],
                ['shop' => 'west', 'fruit' => null, 'amount' => 16],
                ['shop' => 'west', 'fruit' => 'fig', 'amount' => 32],
            ]));
    }
}
