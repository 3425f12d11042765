<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use Closure;
use DomainException;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\ScalarFunctionChain;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\Tests\Frame\Fixtures\Numbers;
use Flow\Types\Type;
use stdClass;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\array_to_rows;
use function Flow\ETL\DSL\call;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_string;

final class UserCodeTest extends ExpressionTestCase
{
    public function test_call_takes_closures_literals_and_named_arguments(): void
    {
        self::assertSame('ABC', self::valueOf(ref('text')->call(lit('strtoupper'), type_string())));
        self::assertSame(
            'a-c',
            self::valueOf(ref('text')->call('str_replace', type_string(), ['b', '-'], refAlias: 2)),
        );
        self::assertSame(
            'abcabc',
            self::valueOf(ref('text')->call(str_repeat(...), type_string(), ['times' => 2], 'string')),
        );
        self::assertSame(1, self::valueOf(call(strlen(...), type_integer(), [ref('int')])));
        self::assertSame(2024, self::valueOf(call(static fn($day, $_object) => $day->format('Y'), type_integer(), [
            ref('day'),
            new stdClass(),
        ])));
        self::assertNull(self::valueOf(call(static fn() => null, type_integer())));
    }

    public function test_a_callback_runs_once_for_each_row_that_needs_it(): void
    {
        $seen = [];
        $spy = ref('n')->call(static function (int $n) use (&$seen): int {
            $seen[] = $n;

            return $n;
        }, type_integer());
        $frame = self::flow()->read(new Numbers(6, 6));

        self::assertSame(
            [3, 4],
            $frame
                ->filter(ref('n')->greaterThan(1)->and($spy->between(3, 5)))
                ->fetch()
                ->reduceToArray('n'),
        );
        self::assertSame(
            [1, 2],
            $frame
                ->limit(3)
                ->filter($spy->isIn([1, 2.0]))
                ->fetch()
                ->reduceToArray('n'),
        );
        self::assertSame([2, 3, 4, 5, 0, 1, 2], $seen);
    }

    public function test_what_a_callback_throws_is_not_wrapped(): void
    {
        $thrown = new DomainException('mine');
        $frame = self::flow()
            ->read(new Numbers(6, 6))
            ->withColumn('x', ref('n')->call(static fn($n) => $n < 2 ? $n : throw $thrown, type_integer()));

        self::assertSame($thrown, self::assertFails(DomainException::class, 'mine', $frame->run(...)));
        self::assertCount(2, $frame->fetch(2));
    }

    public function test_a_result_that_does_not_fit_names_the_row(): void
    {
        self::assertFails(
            EvaluationException::class,
            ['Row 0', 'declared type'],
            static fn() => self::valueOf(ref('text')->call(trim(...), type_integer())),
        );
    }

    public function test_a_users_function_chains_and_gets_resolved_children(): void
    {
        $doubled = self::mapped(ref('n')->plus(1), static fn(array $values) => array_map(
            static fn($v) => $v * 2,
            $values,
        ));
        $frame = self::flow()
            ->read(new Numbers(4, 4))
            ->filter(ref('n')->greaterThan(0)->and($doubled->lessThan(8)));

        self::assertSame([4, 6], $frame->withColumn('x', $doubled)->fetch()->reduceToArray('x'));
    }

    public function test_a_users_function_fails_at_its_row(): void
    {
        $frame = self::flow()
            ->read(new Numbers(9, 4))
            ->withColumn('x', self::mapped(ref('n')->mod(lit(6)->minus(ref('n'))), static fn($values) => $values));

        self::assertSame(6, self::assertFails(EvaluationException::class, 'modulus', $frame->run(...))->rowIndex);
        self::assertCount(6, $frame->fetch(6));
    }

    public function test_a_users_function_is_held_to_its_word(): void
    {
        self::assertFails(
            InvalidLogicException::class,
            'one value for each row',
            static fn() => self::valueOf(self::mapped(ref('int'), static fn() => [])),
        );
        self::assertFails(
            EvaluationException::class,
            'gave null',
            static fn() => self::valueOf(self::mapped(ref('int'), static fn() => [null])),
        );
    }

    public function test_a_users_function_may_read_columns_that_it_does_not_list(): void
    {
        $function = self::mapped(lit(0), static fn($_, Rows $rows) => $rows->reduceToArray('b'));
        $frame = self::flow()
            ->read(from_csv($this->file('a.csv', "a,b\n1,2\n")))
            ->withColumn('x', $function)
            ->select('x');

        self::assertSame([['x' => 2]], $frame->fetch()->toArray());
    }

    public function test_an_expression_evaluates_on_rows_directly(): void
    {
        $rows = array_to_rows([['a' => 1], ['a' => 2]], schema(int_schema('a')), self::backend());

        self::assertSame([1.5, 2.5], ref('a')->plus(0.5)->eval($rows, self::backend())->values());
    }

    private static function mapped(ScalarFunction $child, Closure $map): ScalarFunction
    {
        return new class($child, $map) implements ScalarFunction {
            use ScalarFunctionChain;

            public function __construct(
                private readonly ScalarFunction $child,
                private readonly Closure $map,
            ) {}

            public function eval(Rows $rows, Backend $backend): Column
            {
                $builder = $backend->builder(int_schema('result', nullable: true));
                $builder->appendMany(($this->map)($this->child->eval($rows, $backend)->values(), $rows));

                return $builder->finish();
            }

            public function returns(): Type
            {
                return $this->child->returns();
            }

            public function children(): array
            {
                return [$this->child];
            }

            public function withChildren(array $children): static
            {
                return new self($children[0], $this->map);
            }

            public function resolved(): bool
            {
                return $this->child->resolved();
            }

            public function deterministic(): bool
            {
                return true;
            }
        };
    }
}
