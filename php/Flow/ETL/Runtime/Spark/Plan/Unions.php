<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Plan;

use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Runtime\Spark\Sql\OrderKey;
use Flow\ETL\Runtime\Spark\Sql\SqlTypes;
use Flow\ETL\Runtime\Spark\Sql\Unsendable;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Types;

/**
 * A union's rows are ordered by the number of their input, and then by its keys, which are null in the other inputs.
 *
 * @internal
 */
final class Unions
{
    /** @return list<Demand> */
    public static function demands(PhysicalPlan $union, Demand $demand): array
    {
        $names = $union->output()->names();

        return array_map(static fn(PhysicalPlan $input): Demand => $demand->through(
            static fn(int $column): ?int => $input->output()->has($names[$column])
                ? $input->output()->indexOf($names[$column])
                : null,
        ), $union->inputs);
    }

    /** @param list<Relation> $inputs */
    public static function of(Script $script, PhysicalPlan $union, array $inputs, Demand $demand): Relation
    {
        $columns = $script->columns($union->output()->count());
        $order = [new OrderKey($script->column())];
        [$shared, $own] = [null, []];

        foreach ($demand->seesOrder ? $inputs : [] as $number => $input) {
            foreach ($input->order as $key) {
                // One column does for all the inputs that are numbered.
                $name = $input->isNumbered ? ($shared ??= $script->column()) : $script->column();
                $order[$name] = new OrderKey($name, $key->descending, $key->nullsLast);
                $own[$number][$name] = $key->sql;
            }
        }

        $order = array_values($order);
        $selects = [];

        foreach ($inputs as $number => $input) {
            $selects[] = $input->reading()->sql([
                ...self::values($union->output(), $union->inputs[$number]->output(), $input),
                (string) $number,
                ...array_map(
                    static fn(OrderKey $key): string => $own[$number][$key->sql] ?? 'NULL',
                    array_slice($order, 1),
                ),
            ]);
        }

        $table = $script->table(
            $selects === [] ? throw new Unsendable('it has no inputs') : implode(' UNION ALL ', $selects),
            [...$columns, ...array_column($order, 'sql')],
        );
        $relation = (new Relation($script, $table, $columns))->orderedBy($demand->seesOrder ? $order : []);
        $relation->bytes = array_sum(array_column($inputs, 'bytes'));

        return $relation;
    }

    /** @return list<string> */
    private static function values(Schema $output, Schema $schema, Relation $input): array
    {
        return array_map(static function (Definition $column) use ($schema, $input): string {
            $given = $schema->findDefinition($column->name());

            return match (true) {
                !$column->isNullable() && $given?->isNullable() !== false => throw new Unsendable(
                    "column \"{$column->name()}\" is checked for nulls",
                ),
                $given === null || ColumnKind::of($given->type()) === ColumnKind::Null => 'CAST(NULL AS '
                    . SqlTypes::of($column->type())
                    . ')',
                Types::equal($given->type(), $column->type()) => $input->columns[$schema->indexOf($column->name())],
                default => throw new Unsendable(
                    "column \"{$column->name()}\" is cast; give the inputs one type with cast()",
                ),
            };
        }, $output->all());
    }
}
