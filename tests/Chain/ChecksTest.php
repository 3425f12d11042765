<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use Flow\ETL\Foundation\Exception\ConstraintViolationException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Foundation\Exception\SchemaValidationException;
use Flow\ETL\Operators\Constraint;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\constraint_sorted_by;
use function Flow\ETL\DSL\constraint_unique;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\schema_evolving_validator;
use function Flow\ETL\DSL\schema_selective_validator;
use function Flow\ETL\DSL\str_schema;

final class ChecksTest extends ChainTestCase
{
    public static function schemas(): iterable
    {
        [$id, $name] = [int_schema('id'), str_schema('name', true)];

        yield 'same, in another order' => [schema($name, $id), [true, true, true]];
        yield 'wider' => [schema(int_schema('id', true), $name), [true, true, true]];
        yield 'extra nullable column' => [schema($id), [false, true, true]];
        yield 'extra required column' => [schema($name), [false, true, false]];
        yield 'missing nullable column' => [schema($id, $name, int_schema('age', true)), [false, false, true]];
        yield 'missing required column' => [schema($id, $name, int_schema('age')), [false, false, false]];
        yield 'other type' => [schema(float_schema('id'), $name), [false, false, false]];
    }

    /** @dataProvider schemas */
    #[DataProvider('schemas')]
    public function test_each_validator_has_its_own_rule(Schema $expected, array $verdicts): void
    {
        $frame = self::flow()->read(from_array([['id' => 1]], schema(int_schema('id'), str_schema('name', true))));

        foreach ([null, schema_selective_validator(), schema_evolving_validator()] as $index => $validator) {
            $checked = $frame->match($expected, $validator);

            $verdicts[$index]
                ? self::assertSame(1, $checked->count())
                : self::assertFails(
                    SchemaValidationException::class,
                    'Schema validation failed',
                    $checked->schema(...),
                );
        }
    }

    public function test_a_refusal_lists_the_differences(): void
    {
        self::assertFails(
            SchemaValidationException::class,
            ['missing id: integer', 'extra m: integer', 'expected n: string, but got n: integer'],
            self::numbers(1)
                ->withColumn('m', lit(1))
                ->match(schema(int_schema('id'), str_schema('n')))->run(...),
        );
    }

    public function test_an_inferred_column_matches_a_required_one_until_a_null_comes(): void
    {
        $frame = self::flow()
            ->read(from_array([['n' => 1], ['n' => 2], ['n' => null]]))
            ->match(schema(int_schema('n')));

        self::assertSame([1, 2], self::column($frame->limit(2)));
        self::assertFails(SchemaValidationException::class, '"n" is null in row 2', $frame->run(...));
    }

    public function test_unique_spans_batches_but_not_runs(): void
    {
        $frame = self::numbers(9)->withColumn('k', ref('n')->mod(7));
        $unique = $frame->constrain(constraint_unique('k', 'n'));

        self::assertSame([9, 9], [$unique->count(), $unique->count()]);
        self::assertFails(
            ConstraintViolationException::class,
            ['Row 7', 'unique on k', 'k = 0'],
            $frame->constrain(constraint_unique('k'))->run(...),
        );
    }

    public function test_sorted_by_agrees_with_sort_by(): void
    {
        $rows = [
            ['a' => 1, 'b' => 2.0],
            ['a' => null, 'b' => 1.0],
            ['a' => 1, 'b' => NAN],
            ['a' => 1, 'b' => null],
            ['a' => 0, 'b' => 5.0],
        ];
        $frame = self::flow()->read(from_array($rows));
        $order = [ref('a'), ref('b')->desc()];

        self::assertSame(5, $frame->sortBy($order)->batchSize(2)->constrain(constraint_sorted_by(...$order))->count());
        self::assertFails(
            ConstraintViolationException::class,
            'Row 1',
            $frame->batchSize(1)->constrain(constraint_sorted_by(...$order))->run(...),
        );
    }

    public function test_the_earliest_violation_wins_also_against_a_users_constraint(): void
    {
        $own = new class implements Constraint {
            public function firstViolation(Rows $rows): ?int
            {
                return array_flip($rows->reduceToArray('n'))[1] ?? null;
            }

            public function violation(Rows $rows, int $index): string
            {
                return 'it is one';
            }

            public function toString(): string
            {
                return 'never one';
            }
        };
        $frame = self::numbers(3)->withColumn('k', ref('n')->mod(2))->constrain(constraint_unique('k'), $own);

        self::assertFails(
            ConstraintViolationException::class,
            'Row 1 violates "never one": it is one',
            $frame->run(...),
        );
    }

    public function test_an_unknown_column_fails_at_planning(): void
    {
        foreach ([constraint_unique('m'), constraint_sorted_by('m')] as $constraint) {
            self::assertFails(
                SchemaDefinitionNotFoundException::class,
                '"m"',
                self::numbers(1)->constrain($constraint)->schema(...),
            );
        }
    }
}
