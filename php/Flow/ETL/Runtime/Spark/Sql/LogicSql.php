<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Functions\Choice\Coalesce;
use Flow\ETL\Functions\Choice\When;
use Flow\ETL\Functions\Comparison\Predicate;
use Flow\ETL\Functions\Comparison\PredicateKind;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\Logic\Not;
use Flow\ETL\Functions\Number\Arithmetic;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema\ColumnKind;

/**
 * Logic, nulls and choices.
 *
 * @internal
 */
final class LogicSql implements Family
{
    public function names(): array
    {
        return ['All', 'Any', 'Not', 'Predicate', 'When', 'Coalesce', 'Optional'];
    }

    public function of(Operands $call): string
    {
        $function = $call->function;

        return match (true) {
            $function instanceof All => self::connective($call, 'AND', 'FALSE'),
            $function instanceof Any => self::connective($call, 'OR', 'TRUE'),
            $function instanceof Not => "(NOT {$call->at(0)})",
            $function instanceof Predicate => self::predicate($function->kind, $call),
            $function instanceof When => self::when($call->all()),
            $function instanceof Coalesce => "coalesce({$call->listed()})",
            default => self::optional($call),
        };
    }

    /**
     * @param list<ScalarFunction> $conditions
     *
     * @return list<ScalarFunction>
     */
    public static function beforeFailure(array $conditions): array
    {
        return array_slice($conditions, 0, array_key_first(array_filter($conditions, ScalarSql::canFail(...))));
    }

    /** Spark computes what two operands share before either, so only CASE guards an operand that can fail. */
    private static function connective(Operands $call, string $keyword, string $decisive): string
    {
        $operands = $call->all();
        $safe = count(self::beforeFailure($call->functions));
        $plain = '(' . implode(" {$keyword} ", array_slice($operands, 0, max(1, $safe))) . ')';
        $guarded = $plain;

        foreach (array_slice($operands, max(1, $safe), preserve_keys: true) as $position => $next) {
            $guarded = ScalarSql::canFail($call->functions[$position])
                ? Sql::let(
                    $guarded,
                    static fn(string $before): string => "CASE WHEN {$before} <=> {$decisive} THEN {$decisive} ELSE {$before} {$keyword} {$next} END",
                )
                : "({$guarded} {$keyword} {$next})";
        }

        // A join finds its keys among the plain ones.
        return $safe > 0 && $guarded !== $plain && $keyword === 'AND' ? "({$plain} AND {$guarded})" : $guarded;
    }

    private static function predicate(PredicateKind $kind, Operands $call): string
    {
        return match (true) {
            $kind === PredicateKind::isNull => "({$call->at(0)} IS NULL)",
            $kind === PredicateKind::isNotNull => "({$call->at(0)} IS NOT NULL)",
            $call->kind(0) !== ColumnKind::Boolean => throw new Unsendable("{$kind->name}() is sent for booleans only"),
            default => "({$call->at(0)} <=> " . ($kind === PredicateKind::isTrue ? 'TRUE)' : 'FALSE)'),
        };
    }

    /** @param list<string> $operands the conditions, their results, and the result otherwise */
    private static function when(array $operands): string
    {
        $count = intdiv(count($operands), 2);
        $cases = '';

        for ($case = 0; $case < $count; $case++) {
            $cases .= " WHEN {$operands[$case]} THEN {$operands[$count + $case]}";
        }

        return $count === 0 ? $operands[0] : "CASE{$cases} ELSE {$operands[2 * $count]} END";
    }

    /** Spark cannot catch an error, but some of its functions have a twin that gives null. */
    private static function optional(Operands $call): string
    {
        $operand = $call->functions[0];

        return match (true) {
            !ScalarSql::canFail($operand) => $call->at(0),
            array_filter($operand->children(), ScalarSql::canFail(...)) !== [] => throw $call->refusal(
                'around several steps that can fail',
            ),
            $operand instanceof Cast => CastSql::orNull($call->inner(0)),
            $operand instanceof Arithmetic => ArithmeticSql::orNull($operand, $call->inner(0)),
            default => throw $call->refusal('around this function'),
        };
    }
}
