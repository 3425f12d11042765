<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Flow\ETL\Functions\Choice\Exists;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Types;
use WeakMap;

/**
 * What the planner does with a tree of functions, the user's own among them.
 *
 * @internal
 */
final class Expressions
{
    /** @var ?WeakMap<BuiltinFunction, Type> */
    private static ?WeakMap $types = null;

    /** Plain values stand for literals. */
    public static function of(mixed $operand): ScalarFunction
    {
        if ($operand instanceof ScalarFunction) {
            return $operand;
        }

        $literal = new Literal($operand);
        $literal->isBareText = is_string($operand);

        return $literal;
    }

    /** A string stands for a column. So does an integer, which is what a name such as "2024" becomes as an array key. */
    public static function ofColumn(mixed $column): ScalarFunction
    {
        return is_string($column) || is_int($column) ? new ColumnReference((string) $column) : self::required($column);
    }

    /** For a parameter that takes no plain value. */
    public static function required(mixed $operand): ScalarFunction
    {
        return $operand instanceof ScalarFunction ? $operand : throw Misuse::of($operand);
    }

    /** The name that `as()` has given it. */
    public static function alias(ScalarFunction $function): ?string
    {
        return match (true) {
            $function instanceof Reference => $function->hasAlias() ? $function->name() : null,
            $function instanceof Named,
            $function instanceof AggregateExpression,
            $function instanceof WindowExpression,
                => $function->alias,
            default => null,
        };
    }

    /** That of its column in a result. */
    public static function name(ScalarFunction $function): string
    {
        return self::alias($function) ?? self::print($function);
    }

    /** Whether a plain node can take it, since it has no window, no aggregate and no name that may be a path. */
    public static function isPlain(ScalarFunction $function): bool
    {
        if ($function instanceof Reference) {
            return !str_contains($function->to(), '.');
        }

        foreach ($function->children() as $child) {
            if (!self::isPlain($child)) {
                return false;
            }
        }

        return !$function instanceof AggregateExpression && !$function instanceof WindowExpression;
    }

    /** Resolves columns, checks types and inserts casts. */
    public static function bind(ScalarFunction $function, Schema $schema): ScalarFunction
    {
        if ($function instanceof ColumnReference || $function instanceof Exists) {
            return $function->resolve($schema);
        }

        // It is bound already, and must stay the one object that its appearances share.
        if ($function instanceof Once) {
            return $function;
        }

        $children = [];

        foreach ($function->children() as $child) {
            $children[] = self::bind($child, $schema);
        }

        if (count($children) === 1 && $children[0] instanceof Literal && $function instanceof RowFunction) {
            TypeErrors::warnOfColumnName($function, $schema);
        }

        $bound = $children === [] ? $function : $function->withChildren($children);

        return $bound instanceof BuiltinFunction ? $bound->settle() : $bound;
    }

    public static function kind(ScalarFunction $bound): ColumnKind
    {
        return ColumnKind::of(self::type($bound));
    }

    public static function type(ScalarFunction $bound): Type
    {
        return Types::bare(self::returns($bound));
    }

    public static function isNullable(ScalarFunction $bound): bool
    {
        $type = self::returns($bound);

        return $type instanceof NullType || Types::isNullable($type);
    }

    public static function canFail(ScalarFunction $bound): bool
    {
        return (
            !$bound instanceof BuiltinFunction
            || $bound->canFail()
            || array_filter($bound->children(), self::canFail(...)) !== []
        );
    }

    /** @return ?list<string> null if a user's function takes part, which is free to read any column */
    public static function columns(ScalarFunction $function): ?array
    {
        if ($function instanceof ColumnReference) {
            return [$function->column];
        }

        // What exists() names may not be a column at all, and dropping a column would change its answer.
        if (!$function instanceof BuiltinFunction || $function instanceof Exists || $function instanceof RowClosure) {
            return null;
        }

        $columns = [];

        foreach ($function->children() as $child) {
            $read = self::columns($child);

            if ($read === null) {
                return null;
            }

            array_push($columns, ...$read);
        }

        return array_values(array_unique($columns));
    }

    /** @param array<array-key, string> $names new name by old name */
    public static function renamed(ScalarFunction $function, array $names): ScalarFunction
    {
        if ($function instanceof ColumnReference) {
            return new ColumnReference($names[$function->column] ?? $function->column);
        }

        return $function->withChildren(array_map(static fn(ScalarFunction $child): ScalarFunction => self::renamed(
            $child,
            $names,
        ), $function->children()));
    }

    public static function print(ScalarFunction $function): string
    {
        return $function instanceof BuiltinFunction ? $function->toString() : self::printAsCall($function);
    }

    /** In brackets where an operator beside it could be misread. */
    public static function printOperand(ScalarFunction $function): string
    {
        $text = self::print($function);

        return $function instanceof Infix ? "({$text})" : $text;
    }

    public static function printAsCall(ScalarFunction $function): string
    {
        return (
            self::shortName($function) . '(' . implode(', ', array_map(self::print(...), $function->children())) . ')'
        );
    }

    public static function shortName(object $object): string
    {
        $name = get_debug_type($object);

        return substr($name, (int) strrpos("\\{$name}", '\\'));
    }

    /** Remembered, because a function asks its operands several times: each level of a chain would double the work. */
    private static function returns(ScalarFunction $bound): Type
    {
        self::$types ??= new WeakMap();

        return $bound instanceof BuiltinFunction ? (self::$types[$bound] ??= $bound->returns()) : $bound->returns();
    }
}
