<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Join;

use Flow\ETL\Foundation\Exception\SchemaDefinitionNotUniqueException;
use Flow\ETL\Functions\Comparison\Comparison;
use Flow\ETL\Functions\Comparison\ComparisonOperator;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Join\Condition;
use Flow\ETL\Functions\Join\Equality;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Path;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Operators\Join\PairTest;
use Flow\ETL\Values\Schema;

/**
 * The columns of both sides as a join's condition sees them, and the condition as expressions over those.
 *
 * @internal
 */
final class PairColumns
{
    public readonly Schema $schema;

    /** @var array<array-key, string> by the name that the condition has for it, each right column's own */
    public readonly array $rightColumns;

    /** @var list<ScalarFunction> all but the keys that were given as names, bound */
    public readonly array $conjuncts;

    public function __construct(
        private readonly Schema $left,
        private readonly Schema $right,
        Expression $on,
    ) {
        [$names, $definitions, $clashing] = [JoinColumns::rightNames($left, $right, $on), $left->all(), []];

        foreach ($right->all() as $column) {
            $name = $names[$column->name()];

            if ($left->has($name)) {
                array_push($clashing, ...isset(JoinColumns::shared($on)[$name]) ? [] : [$name]);

                // Only the planner uses this name, for a column that a condition gives as a right one.
                do {
                    $name = "right.{$name}";
                } while ($left->has($name) || in_array($name, $names, true));

                $names[$column->name()] = $name;
            }

            $definitions[] = $column->rename($names[$column->name()]);
        }

        $this->schema = new Schema(...$definitions);
        $this->rightColumns = array_map(strval(...), array_flip($names));
        $tests = [
            ...array_map(static fn(Condition $choice): ScalarFunction => $choice->toFunction(
                $names,
            ), array_values(array_filter($on->condition?->conjuncts() ?? [], static fn(Condition $condition): bool => !$condition instanceof Equality))),
            ...($on->test === null ? [] : [$this->resolved($on->test, $clashing)]),
            ...(
                $on->asOf === null
                    ? []
                    : [new Comparison(
                        ComparisonOperator::greaterThanEqual,
                        new ColumnReference($on->asOf->left),
                        new ColumnReference($names[$on->asOf->right]),
                    )]
            ),
        ];
        $this->conjuncts = $tests === [] ? [] : (new All(...array_map($this->bind(...), $tests)))->operands;
    }

    /**
     * @param list<ScalarFunction> $functions
     * @return array{list<string>, list<string>} the columns of each side that they read, by their own names
     */
    public function readBy(array $functions): array
    {
        $read = array_flip(array_merge(...array_map(
            fn(ScalarFunction $function): array => Expressions::columns($function) ?? $this->schema->names(),
            $functions,
        )));

        return [
            array_values(array_filter($this->left->names(), static fn(string $name): bool => isset($read[$name]))),
            array_values(array_intersect_key($this->rightColumns, $read)),
        ];
    }

    /** @return list<Equality> the conjuncts that say no more than that a left column equals a right one */
    public function equalColumns(): array
    {
        $keys = [];

        foreach ($this->conjuncts as $conjunct) {
            $isEquality = $conjunct instanceof Comparison && $conjunct->operator === ComparisonOperator::equals;
            $areColumns =
                $isEquality
                && $conjunct->left instanceof ColumnReference
                && $conjunct->right instanceof ColumnReference;
            [$left, $right] = $areColumns ? $this->readBy([$conjunct]) : [[], []];
            array_push($keys, ...$left === [] || $right === [] ? [] : [new Equality($left[0], $right[0])]);
        }

        return $keys;
    }

    /** 0 or 1 if the function can be computed on the left or on the right side alone. */
    public function sideOf(ScalarFunction $function): ?int
    {
        [$left, $right] = $this->readBy([$function]);

        return match (true) {
            Expressions::columns($function) === null,
            !$function->deterministic(),
            ($left === []) === ($right === []),
                => null,
            default => $left === [] ? 1 : 0,
        };
    }

    /** @param non-empty-list<ScalarFunction> $conjuncts */
    public function test(array $conjuncts): PairTest
    {
        $read = $this->readBy($conjuncts);
        $names = array_map(strval(...), array_keys(array_intersect($this->rightColumns, $read[1])));
        $schema = new Schema(...array_map($this->schema->get(...), [...$read[0], ...$names]));

        return new PairTest(
            Expressions::bind(count($conjuncts) === 1 ? $conjuncts[0] : new All(...$conjuncts), $schema),
            $schema,
            [
                ...array_map(fn(string $name): array => [$this->left->indexOf($name), null], $read[0]),
                ...array_map(fn(string $name): array => [null, $this->right->indexOf($name)], $read[1]),
            ],
        );
    }

    /**
     * Reads the paths in a test, and refuses a name that could mean either side.
     *
     * @param list<string> $clashing
     */
    private function resolved(ScalarFunction $test, array $clashing): ScalarFunction
    {
        if (!$test instanceof ColumnReference) {
            $children = array_map(fn(ScalarFunction $child): ScalarFunction => $this->resolved(
                $child,
                $clashing,
            ), $test->children());

            return $children === $test->children() ? $test : $test->withChildren($children);
        }

        $read = Expressions::isPlain($test) ? $test : Path::read($test->column, $this->schema);
        $unclear = array_values(array_intersect(Expressions::columns($read) ?? [], $clashing));

        return $unclear === [] ? $read : throw SchemaDefinitionNotUniqueException::onBothSides($unclear[0]);
    }

    private function bind(ScalarFunction $test): ScalarFunction
    {
        TypeErrors::requireNoExpand('join()', $test);

        return TypeErrors::requireBoolean('join()', Expressions::bind($test, $this->schema));
    }
}
