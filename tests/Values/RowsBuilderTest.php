<?php

declare(strict_types=1);

namespace Flow\Tests\Values;

use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Values\Rows\RowsBuilder;
use Flow\Tests\Chain\CacheTest;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\array_to_rows;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class RowsBuilderTest extends FlowTestCase
{
    public function test_rows_come_in_the_order_they_were_appended(): void
    {
        $other = array_to_rows([['id' => 7], ['id' => 8]], schema(int_schema('id')), self::backend());
        $builder = self::builder()
            ->appendRows([['id' => '1', 'name' => 'a', 'unknown' => true]])
            ->appendRecords(['id' => 2])
            ->appendRecords([['name' => 'c', 'id' => 3], [4, 'd']])
            ->appendFrom($other, 1)
            ->appendTake($other, [0, 0]);

        self::assertSame(7, $builder->count());
        self::assertSame(
            [[1, 'a'], [2, null], [3, 'c'], [4, 'd'], [8, null], [7, null], [7, null]],
            $builder->finish()->toArray(false),
        );
    }

    public function test_every_type_is_copied_as_it_is(): void
    {
        $rows = self::flow()->read(CacheTest::everyType())->fetch();
        $copy = (new RowsBuilder($rows->schema(), self::backend()))
            ->appendFrom($rows, 0)
            ->appendTake($rows, [1, 2]);

        self::assertSame(serialize($rows->toArray()), serialize($copy->finish()->toArray()));
    }

    public function test_an_append_that_fails_adds_nothing(): void
    {
        $builder = self::builder()->appendRecords(['id' => 1]);
        $wider = array_to_rows([['id' => 7, 'x' => 1]], schema(int_schema('id'), int_schema('x')), self::backend());

        foreach ([
            [
                ColumnMismatchException::class,
                'row 2',
                static fn() => $builder->appendRows([['id' => 2], ['id' => 'x']]),
            ],
            [
                ColumnMismatchException::class,
                '"name"',
                static fn() => $builder->appendRows([['id' => 2, 'name' => $builder]]),
            ],
            [
                SchemaMismatchException::class,
                '"nme"',
                static fn() => $builder->appendRecords(['id' => 2, 'nme' => 'b']),
            ],
            [SchemaMismatchException::class, '"2"', static fn() => $builder->appendRecords([[2, 'b', 'more']])],
            [SchemaMismatchException::class, '"x"', static fn() => $builder->appendFrom($wider, 0)],
            [InvalidArgumentException::class, '5', static fn() => $builder->appendTake($wider, [0, 5])],
        ] as $case) {
            self::assertFails(...$case);
        }

        self::assertSame([[1, null]], $builder->finish()->toArray(false));
    }

    public function test_columns_can_be_filled_one_by_one_to_the_same_length(): void
    {
        $builder = self::builder();
        $builder->column('id')->appendMany([1, 2, 3]);
        $ids = $builder->column('id')->finish();
        $builder->column('name')->appendFrom($ids, 2);

        self::assertFails(ColumnMismatchException::class, '1 values for 3 rows', $builder->finish(...));

        $builder->column('name')->appendTake($ids, [1, 0]);

        self::assertSame([[1, '3'], [2, '2'], [3, '1']], $builder->finish()->toArray(false));
        self::assertCount(2, (new RowsBuilder(schema(), self::backend()))->appendRows([[], []])->finish());
    }

    private static function builder(): RowsBuilder
    {
        return new RowsBuilder(schema(int_schema('id'), str_schema('name', true)), self::backend());
    }
}
