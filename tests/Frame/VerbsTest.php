<?php

declare(strict_types=1);

namespace Flow\Tests\Frame;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Tests\Frame\Fixtures\Numbers;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\col;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\refs;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\with_column;

final class VerbsTest extends FlowTestCase
{
    public function test_select_orders_and_renames(): void
    {
        self::assertSame(
            [['c' => true, 'first' => 1, 'a' => 1]],
            self::one()->select('c', ref('a')->as('first'), col('a'))->fetch()->toArray(),
        );
        self::assertSame(
            ['b', 'a'],
            self::one()
                ->select(...refs('b', 'a', 'b'))
                ->schema()
                ->names(),
        );
    }

    public function test_drop_ignores_unknown_names_and_may_leave_no_column(): void
    {
        self::assertSame([['a' => 1]], self::one()->drop('b', ref('c'), 'nothing')->fetch()->toArray());
        self::assertSame([[]], self::one()->drop('a', 'b', 'c')->fetch()->toArray());
    }

    public function test_rename_keeps_the_position(): void
    {
        self::assertSame([['a' => 1, 'z' => 'x', 'c' => true]], self::one()->rename('b', 'z')->fetch()->toArray());
    }

    public function test_with_columns_append_or_replace_in_turn(): void
    {
        $frame = self::one()->withColumns([
            'a' => ref('a')->plus(0.5),
            with_column('d', ref('a')->multiply(2)),
            '2024' => lit(null),
        ]);

        self::assertSame(
            [['a' => 1.5, 'b' => 'x', 'c' => true, 'd' => 3.0, '2024' => null]],
            $frame->fetch()->toArray(),
        );
    }

    public function test_a_definition_casts_the_column_and_guards_against_null(): void
    {
        $frame = self::one()->withColumn(str_schema('a'), ref('a'));

        self::assertSame(['1'], $frame->fetch()->reduceToArray('a'));
        self::assertFalse($frame->schema()->get('a')->isNullable());
        self::assertFails(
            EvaluationException::class,
            ['Row 0', '"z" got null'],
            self::one()->withColumn(int_schema('z'), lit(null))->fetch(...),
        );
    }

    public function test_filters_keep_only_true(): void
    {
        $frame = self::flow()->read(from_array([['v' => 1], ['v' => null], ['v' => 5], ['v' => 9]]));

        self::assertSame(
            [5],
            $frame
                ->filters([ref('v')->greaterThan(1), ref('v')->notEquals(9)])
                ->fetch()
                ->reduceToArray('v'),
        );
        self::assertSame(0, $frame->filter(lit(null))->count());
    }

    public function test_limit_and_offset_cross_batches(): void
    {
        $frame = self::flow()->read(new Numbers(10));

        self::assertSame([4, 5, 6, 7], $frame->offset(4)->limit(4)->fetch()->reduceToArray('n'));
        self::assertSame([3], $frame->limit(4)->offset(3)->fetch()->reduceToArray('n'));
        self::assertSame(10, $frame->limit(null)->offset(null)->offset(0)->count());
        self::assertSame(0, $frame->limit(0)->count());
        self::assertSame(0, $frame->offset(PHP_INT_MAX)->limit(PHP_INT_MAX)->count());
    }

    public function test_a_verb_leaves_its_frame_as_it_was(): void
    {
        $frame = self::one();
        $frame->drop('a')->limit(0);

        self::assertSame([['a' => 1, 'b' => 'x', 'c' => true]], $frame->fetch()->toArray());
    }

    public function test_numeric_column_names_survive_every_verb(): void
    {
        $frame = self::flow()->read(from_csv($this->file('a.csv', "id,2023,2024\n1,5,6\n2,5,7\n")));
        $result = $frame
            ->rename('2023', '7')
            ->filter(ref('2024')->greaterThan(0))
            ->groupBy(['7'])
            ->aggregate(sum(ref('2024')->as('0')))
            ->sortBy('0');

        self::assertSame([[7 => 5, 0 => 13]], $result->fetch()->toArray());
    }

    public static function mistakes(): iterable
    {
        yield 'select' => [static fn($f) => $f->select('nope'), '"nope" not found'];
        yield 'select twice' => [static fn($f) => $f->select('n', 'n'), '"n"'];
        yield 'rename' => [static fn($f) => $f->rename('nope', 'x'), '"nope" not found'];
        yield 'rename onto another' => [static fn($f) => $f->withColumn('m', lit(1))->rename('m', 'n'), '"n"'];
        yield 'with column' => [static fn($f) => $f->withColumn('x', ref('nope')), '"nope" not found'];
        yield 'sort' => [static fn($f) => $f->sortBy('nope'), '"nope" not found'];
        yield 'sort by nothing' => [static fn($f) => $f->sortBy([]), 'at least one column'];
        yield 'sort by a list' => [static fn($f) => $f->withColumn('l', lit([1]))->sortBy('l'), 'have an order'];
        yield 'group' => [static fn($f) => $f->groupBy('nope')->aggregate(sum('n')), '"nope" not found'];
        yield 'no aggregation' => [static fn($f) => $f->aggregate([]), 'at least one aggregation'];
        yield 'filter by a number' => [
            static fn($f) => $f->filter(ref('n')),
            'needs a boolean condition, but got n (integer)',
        ];
        yield 'filter by text' => [static fn($f) => $f->filters(['n > 1']), 'but got string'];
        yield 'negative limit' => [static fn($f) => $f->limit(-1), 'limit() needs 0 or more'];
        yield 'negative offset' => [static fn($f) => $f->offset(-1), 'offset() needs 0 or more'];
    }

    /** @dataProvider mistakes */
    #[DataProvider('mistakes')]
    public function test_a_mistake_is_found_before_a_row_is_read(callable $verb, string $message): void
    {
        $source = new Numbers(5);

        self::assertFails(
            InvalidArgumentException::class,
            $message,
            static fn() => $verb(self::flow()->read($source))->run(),
        );
        self::assertSame(0, $source->batchesGiven);
    }

    private static function one(): DataFrame
    {
        return self::flow()->read(from_array([['a' => 1, 'b' => 'x', 'c' => true]]));
    }
}
