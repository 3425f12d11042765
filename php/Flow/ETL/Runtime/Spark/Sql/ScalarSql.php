<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Call;
use Flow\ETL\Functions\Choice\Optional;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\RowClosure;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;

/**
 * A bound expression as Spark SQL, with our values and the type that `SqlTypes` gives for ours.
 *
 * @internal
 */
final class ScalarSql
{
    /** Spark's parser and optimizer recurse over an expression, and one level here is several there. */
    private const DEEPEST = 40;

    /** These can fail only with operands that are not sent. */
    private const SAFE_IN_SPARK = ['regexMatch', 'regexMatchAll', 'split', 'strReplace', 'arrayGet', 'trim'];

    /** @throws Unsendable */
    public static function of(ScalarFunction $function, Scope $scope): string
    {
        $name = self::name($function);
        $family = self::families()[$name ?? ''] ?? null;
        SqlTypes::of(Expressions::type($function));

        return match (true) {
            $function instanceof ColumnReference => $scope->column($function->column),
            $function instanceof Literal => LiteralSql::of(
                $function->returns(),
                $function->physical,
                $scope->arguments,
            ),
            self::exceeds($function, self::DEEPEST) => throw new Unsendable(
                'the expression is nested more than ' . self::DEEPEST . ' deep',
            ),
            $family !== null => $family->of(new Operands($function, $scope)),
            $function instanceof Call, $function instanceof RowClosure, $name === null => throw new Unsendable(
                'it runs PHP code',
            ),
            default => throw new Unsendable("Spark has no exact match for {$name}()"),
        };
    }

    /**
     * For WHERE. The conditions before the first that can fail stay plain, for Spark to push into a scan.
     *
     * @throws Unsendable
     */
    public static function filter(ScalarFunction $condition, Scope $scope): string
    {
        if (!self::canFail($condition)) {
            return self::of($condition, $scope);
        }

        $whole = self::pinned(self::of($condition, $scope));
        $plain = $condition instanceof All ? LogicSql::beforeFailure($condition->operands) : [];

        return implode(' AND ', [
            ...array_map(static fn(ScalarFunction $part): string => self::of($part, $scope), $plain),
            $whole,
        ]);
    }

    /**
     * For an item of SELECT.
     *
     * @throws Unsendable
     */
    public static function column(ScalarFunctionTransformer $step, Scope $scope): string
    {
        $sql = self::of($step->function, $scope);

        if ($step->refusesNull) {
            $sql =
                "coalesce({$sql}, "
                . Sql::fail(
                    "Column \"{$step->definition->name()}\" got null. Declare it as nullable.",
                    $scope->arguments,
                )
                . ')';
        }

        return $step->refusesNull || self::canFail($step->function) ? self::pinned($sql) : $sql;
    }

    /** Whether some row can make its SQL fail. */
    public static function canFail(ScalarFunction $function): bool
    {
        if ($function instanceof Optional) {
            return false;
        }

        return (
            (!$function instanceof BuiltinFunction || $function->canFail())
            && !in_array(self::name($function), self::SAFE_IN_SPARK, true)
            || array_filter($function->children(), self::canFail(...)) !== []
        );
    }

    /** @return array<string, Family> by the name of each function that can be sent */
    public static function families(): array
    {
        $families = [];

        foreach ([
            new LogicSql(),
            new ComparisonSql(),
            new ArithmeticSql(),
            new RoundingSql(),
            new CastSql(),
            new TextSql(),
            new SearchSql(),
            new PatternSql(),
            new DateSql(),
            new DateFormatSql(),
            new ContainerSql(),
        ] as $family) {
            $families += array_fill_keys($family->names(), $family);
        }

        return $families;
    }

    /** Null for a function of the user's, whatever it is called. */
    public static function name(ScalarFunction $function): ?string
    {
        return match (true) {
            $function instanceof RowFunction => $function->name,
            $function instanceof BuiltinFunction => Expressions::shortName($function),
            default => null,
        };
    }

    /** Spark moves what is deterministic below joins and filters, where it would fail on rows that they drop. */
    private static function pinned(string $sql): string
    {
        return "CASE WHEN spark_partition_id() >= 0 THEN {$sql} END";
    }

    private static function exceeds(ScalarFunction $function, int $depth): bool
    {
        return (
            $depth < 0
            || array_filter($function->children(), static fn(ScalarFunction $child): bool => self::exceeds(
                $child,
                $depth - 1,
            )) !== []
        );
    }
}
