<?php

declare(strict_types=1);

namespace Flow\Tests\Reshaping;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\SortOrder;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\coalesce;
use function Flow\ETL\DSL\collect;
use function Flow\ETL\DSL\constraint_sorted_by;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\discover_pivot_values;
use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_rows;
use function Flow\ETL\DSL\greatest;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\last;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\min;
use function Flow\ETL\DSL\rank;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\string_agg;
use function Flow\ETL\DSL\when;
use function Flow\ETL\DSL\window;

/** Numbers that inference left as text are never ordered as text unasked. */
final class NumbersAsTextTest extends FlowTestCase
{
    public static function orderings(): iterable
    {
        $depth = ref('depth');

        yield 'sortBy' => [static fn(DataFrame $f) => $f->sortBy(['well', $depth->desc()])];
        yield 'top rows' => [static fn(DataFrame $f) => $f->sortBy('depth')->limit(1)];
        yield 'min' => [static fn(DataFrame $f) => $f->aggregate([min('depth')])];
        yield 'max' => [static fn(DataFrame $f) => $f->groupBy('well')->aggregate(max('depth'))];
        yield 'on the left' => [static fn(DataFrame $f) => $f->filter($depth->lessThan('50'))];
        yield 'on the right' => [static fn(DataFrame $f) => $f->filter(ref('well')->greaterThanEqual($depth))];
        yield 'between' => [static fn(DataFrame $f) => $f->filter($depth->between('1', '50'))];
        yield 'greatest' => [static fn(DataFrame $f) => $f->withColumn('x', greatest('0', $depth))];
        yield 'window order' => [
            static fn(DataFrame $f) => $f->withColumn('x', rank()->over(window()->orderBy('depth'))),
        ];
        yield 'window max' => [static fn(DataFrame $f) => $f->withColumn('x', max('depth')->over(window()))];
        yield 'constraint' => [static fn(DataFrame $f) => $f->constrain(constraint_sorted_by('depth'))];
        yield 'string_agg' => [static fn(DataFrame $f) => $f->aggregate([string_agg('depth', sort: SortOrder::ASC)])];
        yield 'arraySort' => [
            static fn(DataFrame $f) => $f->aggregate([collect('depth')])->withColumn(
                'x',
                ref('depth_collection')->arraySort(),
            ),
        ];
    }

    /** @dataProvider orderings */
    #[DataProvider('orderings')]
    public function test_ordering_is_refused(Closure $order): void
    {
        self::assertFails(
            InvalidArgumentException::class,
            ['depth', 'as text', 'cast()'],
            static fn() => $order(self::wells())->run(),
        );
    }

    public static function detours(): iterable
    {
        $depth = ref('depth');
        $other = static fn() => self::flow()->read(from_array([['well' => 'b', 'x' => '3']]));

        yield 'rename' => [static fn(DataFrame $f) => $f->rename('depth', 'x')];
        yield 'select' => [static fn(DataFrame $f) => $f->select($depth->as('x'))];
        yield 'group key' => [static fn(DataFrame $f) => $f->groupBy($depth->as('x'))->aggregate(count())];
        yield 'last' => [static fn(DataFrame $f) => $f->groupBy('well')->aggregate(last($depth->as('x')))];
        yield 'lag' => [static fn(DataFrame $f) => $f->withColumn('x', lag('depth')->over(window()))];
        yield 'coalesce' => [static fn(DataFrame $f) => $f->withColumn('x', coalesce(ref('well'), $depth))];
        yield 'when' => [static fn(DataFrame $f) => $f->withColumn('x', when($depth->notEquals('dry'), $depth, '0'))];
        yield 'trim' => [static fn(DataFrame $f) => $f->withColumn('x', $depth->trim()->lower())];
        yield 'strReplace' => [static fn(DataFrame $f) => $f->withColumn('x', $depth->strReplace('dry', '0'))];
        yield 'regexReplace' => [static fn(DataFrame $f) => $f->withColumn('x', $depth->regexReplace('/\D/', ''))];
        yield 'join' => [
            static fn(DataFrame $f) => $other()->drop('x')->join($f->rename('depth', 'x'), join_on(['well' => 'well'])),
        ];
        yield 'shared key' => [
            static fn(DataFrame $f) => $other()
                ->drop('well')
                ->join($f->rename('depth', 'x'), join_on(['x' => 'x']), 'full'),
        ];
        yield 'union' => [
            static fn(DataFrame $f) => self::flow()
                ->read(from_all(from_array([['x' => '3']]), from_rows($f->rename('depth', 'x')->fetch()))),
        ];
    }

    /** @dataProvider detours */
    #[DataProvider('detours')]
    public function test_the_refusal_follows_the_column(Closure $detour): void
    {
        $frame = $detour(self::wells());

        self::assertGreaterThan(0, $frame->count());
        self::assertFails(InvalidArgumentException::class, ['x (string)', 'as text'], $frame->sortBy('x')->run(...));
    }

    public function test_uniting_numbers_with_text_refuses_too(): void
    {
        $frame = self::flow()->read(from_all(from_array([['v' => 80], ['v' => 700]]), from_array([['v' => 'none']])));

        self::assertFails(InvalidArgumentException::class, 'v (string)', $frame->aggregate([min('v')])->run(...));
    }

    public function test_declaring_or_casting_to_string_means_text_order(): void
    {
        foreach ([
            self::wells()->withColumn(str_schema('depth'), ref('depth')),
            self::wells()->withColumn('depth', ref('depth')->cast('string')),
        ] as $text) {
            self::assertSame(['1100', '90', 'dry'], $text->sortBy('depth')->fetch()->reduceToArray('depth'));
        }
    }

    public function test_what_needs_no_text_order_still_runs(): void
    {
        $found = self::wells()->filter(ref('depth')->notEquals('dry'));
        $pivot = self::wells()->groupBy('well')->pivot(ref('depth'), discover_pivot_values())->aggregate(count());

        self::assertSame(['c'], $found->filter(ref('depth')->greaterThan(100))->fetch()->reduceToArray('well'));
        self::assertSame(
            [1100, 90],
            $found->withColumn('m', ref('depth')->cast('int'))->sortBy(ref('m')->desc())->fetch()->reduceToArray('m'),
        );
        self::assertSame(['well', '1100', '90', 'dry'], $pivot->schema()->names());
    }

    private static function wells(): DataFrame
    {
        return self::flow()
            ->read(from_array([
                ['well' => 'a', 'depth' => 90],
                ['well' => 'b', 'depth' => 'dry'],
                ['well' => 'c', 'depth' => 1100],
            ]));
    }
}
