<?php

declare(strict_types=1);

namespace Flow\Tests\Values;

use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Values\Rows;
use Flow\Tests\Support\FlowTestCase;
use Flow\Types\Value\Json;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\array_to_rows;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\json_schema;
use function Flow\ETL\DSL\list_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_optional;

final class RowsTest extends FlowTestCase
{
    public static function cuts(): iterable
    {
        yield ['slice', [1, 1], [2]];
        yield ['take', [2], [1, 2]];
        yield ['take', [9], [1, 2, 3]];
        yield ['drop', [1], [2, 3]];
        yield ['drop', [9], []];
        yield ['dropRight', [1], [1, 2]];
        yield ['remove', [1], [1, 3]];
        yield ['gather', [[2, 0, 0]], [3, 1, 1]];
    }

    /** @dataProvider cuts */
    #[DataProvider('cuts')]
    public function test_cutting(string $method, array $arguments, array $ids): void
    {
        self::assertSame($ids, self::rows()->$method(...$arguments)->reduceToArray('id'));
        self::assertCount(count($ids), self::rows()->select()->$method(...$arguments));
    }

    public function test_a_bad_index_throws(): void
    {
        self::assertFails(InvalidArgumentException::class, 'Row 3', static fn() => self::rows()->values(3));
        self::assertFails(InvalidArgumentException::class, 'Row -1', static fn() => self::rows()->gather([0, -1]));
        self::assertFails(InvalidArgumentException::class, '3 rows', static fn() => self::rows()->slice(2, 2));
    }

    public function test_reading_rows_as_arrays(): void
    {
        $rows = self::rows()->take(2);

        self::assertSame([['id' => 1, 2024 => 'a'], ['id' => 2, 2024 => null]], $rows->toArray());
        self::assertSame([[1, 'a'], [2, null]], $rows->toArray(withKeys: false));
        self::assertSame([['id' => 1], ['id' => 2]], $rows->select('id')->toArray());
        self::assertSame([[], []], $rows->select()->toArray());
        self::assertSame(['id' => 2, 2024 => null], $rows->values(1));
    }

    public function test_json_becomes_arrays_at_any_depth(): void
    {
        $row = ['j' => ['a' => [1.0]], 'l' => [['b' => 2]]];
        $rows = array_to_rows(
            [$row],
            schema(json_schema('j'), list_schema('l', type_list(type_json()))),
            self::backend(),
        );

        self::assertSame([$row], $rows->toArray());
        self::assertInstanceOf(Json::class, $rows->values(0)['j']);
    }

    public function test_chunks_concatenate_to_the_whole(): void
    {
        $rows = self::rows();
        $chunks = iterator_to_array($rows->chunks(2));

        self::assertSame([2, 1], array_map(count(...), $chunks));
        self::assertSame($rows->toArray(), Rows::concat($rows->schema(), self::backend(), ...$chunks)->toArray());
        self::assertSame([], Rows::concat($rows->schema(), self::backend())->toArray());
    }

    public function test_empty_and_null_rows(): void
    {
        self::assertTrue(Rows::empty(self::rows()->schema(), self::backend())->isEmpty());
        self::assertSame(
            [['id' => null, 2024 => null]],
            Rows::nulls(self::rows()->schema(), self::backend())->toArray(),
        );
    }

    public function test_columns_are_taken_by_name_or_position_and_checked(): void
    {
        $rows = self::rows();
        $schema = $rows->schema();

        self::assertSame(
            $rows->toArray(),
            Rows::fromColumns($schema, array_reverse($rows->columns(), true), 3)->toArray(),
        );
        self::assertSame($rows->toArray(), Rows::fromColumns($schema, $rows->columnList(), 3)->toArray());
        self::assertSame([1, 2, 3], $rows->withColumns($schema->add(int_schema('x')), [
            'x' => $rows->column('id'),
        ])->reduceToArray('x'));
        self::assertFails(
            ColumnMismatchException::class,
            '3 values for 2 rows',
            static fn() => Rows::fromColumns($schema, $rows->columns(), 2),
        );
        self::assertFails(
            SchemaMismatchException::class,
            '"2024"',
            static fn() => Rows::fromColumns($schema, $rows->select('id')->columns(), 3),
        );
    }

    public function test_only_cast_to_converts(): void
    {
        $rows = self::rows()->take(1);
        $text = schema(str_schema('id'), int_schema('new', true));

        self::assertSame([['id' => '1', 'new' => null]], $rows->castTo($text, self::backend())->toArray());
        self::assertFails(
            ColumnMismatchException::class,
            'holds integer',
            static fn() => $rows->project($text, self::backend()),
        );
    }

    public function test_matching_a_schema(): void
    {
        $rows = self::rows();
        $backend = self::backend();

        self::assertSame(
            [['id' => 1]],
            $rows
                ->take(1)
                ->project(schema(int_schema('id')), $backend)
                ->toArray(),
        );
        self::assertSame([1, 2, 3], $rows->withSchema($rows->schema()->rename('id', 'n'))->reduceToArray('n'));
        self::assertFails(
            SchemaMismatchException::class,
            '"2024" is not in',
            static fn() => $rows->matchTo(schema(int_schema('id')), $backend),
        );
        self::assertFails(
            SchemaMismatchException::class,
            'no column "x"',
            static fn() => $rows->project(schema(int_schema('x')), $backend),
        );
        self::assertFails(
            ColumnMismatchException::class,
            'row 1',
            static fn() => $rows->project(schema(str_schema('2024')), $backend),
        );
    }

    public function test_a_null_inside_a_list_cannot_be_declared_away(): void
    {
        $rows = array_to_rows(
            [['l' => [null]]],
            schema(list_schema('l', type_list(type_optional(type_integer())))),
            self::backend(),
        );

        self::assertFails(
            ColumnMismatchException::class,
            'list<?integer>',
            static fn() => $rows->withSchema(schema(list_schema('l', type_list(type_integer())))),
        );
    }

    private static function rows(): Rows
    {
        return array_to_rows(
            [['id' => 1, '2024' => 'a'], ['id' => 2], ['2024' => 'c', 'id' => 3]],
            schema(int_schema('id'), str_schema('2024', true)),
            self::backend(),
        );
    }
}
