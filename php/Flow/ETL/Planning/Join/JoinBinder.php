<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Join;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Join\Equality;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Operators\Join\JoinKeys;
use Flow\ETL\Operators\Join\JoinLayout;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Marks;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\StringType;

/**
 * Resolves a join against the schemas of its sides: which columns it compares, as what type, and which it gives.
 *
 * @internal
 */
final class JoinBinder
{
    public readonly Side $left;

    public readonly Side $right;

    public readonly JoinLayout $layout;

    /** @param ?list<string> $wanted the output columns to keep; null for all */
    public function __construct(
        Schema $left,
        Schema $right,
        Expression $on,
        private readonly JoinType $type,
        ?array $wanted = null,
    ) {
        $this->left = new Side($left);
        $this->right = new Side($right);
        [$keys, $condition] = [new JoinKeys(), null];

        foreach ($on->columnPairs() as $pair) {
            $this->check($pair);
        }

        foreach ($on->keys() as $key) {
            $as = Side::comparedAs($this->left->column($key->left), $this->right->column($key->right));
            $keys = $keys->with(
                $this->left->key($key->left, $as),
                $this->right->key($key->right, $as),
                $key->isNullSafe,
            );
        }

        if (!$on->hasOnlyKeys()) {
            $bound = new ConditionBinder($this->left, $this->right, new PairColumns($left, $right, $on), $on, $keys);
            [$keys, $condition] = [$bound->keys, $bound->condition];
        }

        [$definitions, $columns] = [[], []];

        foreach (JoinColumns::of($left, $right, $on, $type) as $column) {
            if ($wanted === null || in_array($column->name, $wanted, true)) {
                [$definitions[], $columns[]] = $this->output($column);
            }
        }

        $this->layout = new JoinLayout(
            $type,
            $this->left->schema,
            $this->right->schema,
            new Schema(...$definitions),
            $keys,
            $columns,
            $condition,
        );
    }

    private function check(Equality $equality): void
    {
        $left = $this->left->column($equality->left);
        $right = $this->right->column($equality->right);

        $kinds = [Expressions::kind($left), Expressions::kind($right)];

        if ($equality->strict && $kinds[0] !== $kinds[1] && !in_array(ColumnKind::Null, $kinds, true)) {
            throw new InvalidArgumentException(sprintf(
                'identical() would match no rows, since %s is %s on the left and %s is %s on the right. Use equal(), or convert one side with cast().',
                $equality->left,
                Expressions::type($left)->toString(),
                $equality->right,
                Expressions::type($right)->toString(),
            ));
        }
    }

    /** @return array{Definition, array{?int, ?int}} */
    private function output(JoinColumn $column): array
    {
        $left = $column->left === null ? null : $this->left->schema->get($column->left);
        $right = $column->right === null ? null : $this->right->schema->get($column->right);

        if ($left === null || $right === null) {
            $definition = ($left ?? $this->right->schema->get((string) $column->right))->rename($column->name);
            $isOptional = $left === null ? $this->type->keepsUnmatchedLeft() : $this->type->keepsUnmatchedRight();

            return [
                $isOptional ? $definition->makeNullable() : $definition,
                $left === null
                    ? [null, $this->right->schema->indexOf((string) $column->right)]
                    : [$this->left->schema->indexOf($left->name()), null],
            ];
        }

        $name = $column->name;
        $type = Side::comparedAs($this->left->column($name), $this->right->column($name));

        // Only text holds the keys of both sides as they are.
        if (
            $type instanceof DecimalType
            && in_array(ColumnKind::String, [ColumnKind::of($left->type()), ColumnKind::of($right->type())], true)
        ) {
            $type = new StringType();
        }

        return [
            new Definition(
                $name,
                Marks::onto($type, $left->type(), $right->type()),
                $left->isNullable() || $right->isNullable(),
                $left->metadata(),
            ),
            [$this->left->typed($name, $type), $this->right->typed($name, $type)],
        ];
    }
}
