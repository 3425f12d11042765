<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Functions\Arrays\Expand;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Kernels\Ordering;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;

/**
 * The wording of what is wrong with an expression before any row is read.
 *
 * @internal
 */
final class TypeErrors
{
    public static function operand(string $user, string $wanted, ScalarFunction $operand): InvalidArgumentException
    {
        return new InvalidArgumentException(sprintf(
            '%s needs %s, but got %s. %s',
            $user,
            $wanted,
            self::describe($operand),
            self::cure($user, $operand),
        ));
    }

    public static function incomparable(ScalarFunction $left, ScalarFunction $right): InvalidArgumentException
    {
        return new InvalidArgumentException(sprintf(
            'Cannot compare %s with %s. Convert one side with cast().',
            self::describe($left),
            self::describe($right),
        ));
    }

    public static function uncastable(ScalarFunction $operand, Type $target): InvalidArgumentException
    {
        return new InvalidArgumentException(sprintf(
            'Cannot cast %s to %s.',
            self::describe($operand),
            $target->toString(),
        ));
    }

    public static function unresolved(string $what): InvalidLogicException
    {
        return new InvalidLogicException("The type of {$what} is not known until a frame is planned.");
    }

    /** `upper('country')` is the text COUNTRY, as in Flow. If there is such a column, that is hardly what was meant. */
    public static function warnOfColumnName(RowFunction $function, Schema $schema): void
    {
        $operand = $function->children()[0];

        if ($operand instanceof Literal && $operand->isBareText && $schema->has($name = (string) $operand->value)) {
            $operand->isBareText = false;
            trigger_error(
                Expressions::print($function)
                    . " works on that text, and not on the column. Write ref('{$name}') for the column, or lit('{$name}') for the text.",
                E_USER_WARNING,
            );
        }
    }

    /** @internal */
    public static function requireNoExpand(string $user, ScalarFunction $function): void
    {
        if ($function instanceof Expand) {
            throw new InvalidArgumentException(
                "expand() cannot be used in {$user}. Expand in a withColumn() of its own first.",
            );
        }

        foreach ($function->children() as $child) {
            self::requireNoExpand($user, $child);
        }
    }

    public static function requireBoolean(string $user, ScalarFunction $operand): ScalarFunction
    {
        return match (Expressions::kind($operand)) {
            ColumnKind::Boolean => $operand,
            ColumnKind::Null => Cast::implicit($operand, new BooleanType()),
            default => throw self::operand($user, 'a boolean condition', $operand),
        };
    }

    /** @return Type the operand's, which has an order that the user means */
    public static function requireOrder(string $user, ScalarFunction $operand): Type
    {
        $type = Expressions::type($operand);
        self::requireMeantOrder($user, $operand, $type);

        return Ordering::exists($type) ? $type : throw self::operand($user, 'values that have an order', $operand);
    }

    /**
     * Refuses to order numbers that a reader kept as text.
     *
     * @param Type $ordered that of the operand, or of its items
     */
    public static function requireMeantOrder(string $user, ScalarFunction $operand, Type $ordered): void
    {
        $misordering = Types::misordering($ordered);

        if ($misordering !== null) {
            throw new InvalidArgumentException(sprintf(
                '%s would order %s as text, not by value. %s If text order is meant, cast the column to string.',
                $user,
                self::describe($operand),
                rtrim($misordering, '.') . '.',
            ));
        }
    }

    /** Refuses a zone for times of which only some had an offset, since the others can no longer be told. */
    public static function requireAlikeInOffsets(ScalarFunction $operand): void
    {
        if (Expressions::type($operand) === DateTimeType::partlyAssumedUtc()) {
            throw new InvalidArgumentException(sprintf(
                'Cannot give %s a zone: only some of its times have an offset, and the others were read as UTC. '
                . "Declare their zone in the reader's withSchema(). If they are in UTC, use to_timezone().",
                self::describe($operand),
            ));
        }
    }

    /** Refuses to guess at text that its reader left as text so as not to. */
    public static function requireUnambiguous(ScalarFunction $operand): void
    {
        $type = Expressions::type($operand);

        if ($type instanceof StringType && $type->ambiguity !== null) {
            throw new InvalidArgumentException(sprintf(
                'Cannot read %s as a number or a date: %s',
                self::describe($operand),
                $type->ambiguity,
            ));
        }
    }

    private static function describe(ScalarFunction $operand): string
    {
        return Expressions::print($operand) . ' (' . Expressions::type($operand)->toString() . ')';
    }

    private static function cure(string $user, ScalarFunction $operand): string
    {
        $type = Expressions::type($operand);
        $isMoment = $type instanceof DateType || $type instanceof DateTimeType;

        return $isMoment && in_array($user, ['plus()', 'minus()'], true)
            ? "Use date_add(\$date, 1, 'day') or date_diff(\$start, \$end, 'day')."
            : 'Convert it with cast().';
    }
}
