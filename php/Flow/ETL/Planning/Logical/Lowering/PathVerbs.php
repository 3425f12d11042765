<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Lowering;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Constraint;
use Flow\ETL\Operators\Constraint\ColumnConstraint;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Composed;
use Flow\ETL\Planning\Logical\Node\Constrain;
use Flow\ETL\Planning\Logical\Node\DuplicateRow;
use Flow\ETL\Planning\Logical\Node\WithColumn;
use Flow\ETL\Values\Schema;

/**
 * The verbs that take paths, but no windows.
 *
 * @internal
 */
final class PathVerbs
{
    /** @param list<Constraint> $constraints */
    public static function constrain(array $constraints): Node
    {
        $paths = array_map(static fn(Constraint $constraint): array => array_unique(array_filter(
            $constraint instanceof ColumnConstraint ? $constraint->columns() : [],
            static fn(string $name): bool => str_contains($name, '.'),
        )), $constraints);

        if (array_filter($paths) === []) {
            return new Constrain($constraints);
        }

        return new Composed(Constrain::class, [], static function (Schema $input) use ($constraints, $paths): array {
            $nodes = [];

            // A path is a column of that name for its own constraint only, so that no other sees it.
            foreach ($constraints as $position => $constraint) {
                $lowering = new Lowering($input, new Budget(), keepsOrder: true);

                foreach ($paths[$position] as $path) {
                    $lowering->column(new ColumnReference($path), 'constrain()');
                }

                array_push($nodes, ...$lowering->around(new Constrain([$constraint])));
            }

            return $nodes;
        });
    }

    public static function duplicateRow(DuplicateRow $node): Node
    {
        $functions = [$node->condition, ...array_column($node->edits, 'function')];

        if (array_filter($functions, Expressions::isPlain(...)) === $functions) {
            return $node;
        }

        return new Composed(DuplicateRow::class, $node->details(), static function (Schema $input) use ($node): array {
            $resolved = new DuplicateRow(self::resolved($node->condition, $input), []);

            // An edit sees the columns of those before it.
            foreach ($node->edits as $edit) {
                $edited = $resolved->steps($input, afterWrite: false)[0]->output();
                $resolved = new DuplicateRow($resolved->condition, [
                    ...$resolved->edits,
                    new WithColumn($edit->column, self::resolved($edit->function, $edited)),
                ]);
            }

            return [$resolved];
        });
    }

    /** One with a window stays as it is, for binding to refuse. */
    private static function resolved(ScalarFunction $function, Schema $schema): ScalarFunction
    {
        $lowering = new Lowering($schema, new Budget(), keepsOrder: true);
        $resolved = $lowering->expression($function);

        return $lowering->then() === [] ? $resolved : $function;
    }
}
