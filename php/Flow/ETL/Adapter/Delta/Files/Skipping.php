<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Files;

use Flow\ETL\Adapter\Delta\Protocol\DataFile;
use Flow\ETL\Adapter\Delta\Protocol\Field;
use Flow\ETL\Adapter\Delta\Protocol\FileStatistics;
use Flow\ETL\Adapter\Delta\Protocol\Metadata;
use Flow\ETL\Functions\Comparison\Comparison;
use Flow\ETL\Functions\Comparison\InSet;
use Flow\ETL\Functions\Comparison\Predicate;
use Flow\ETL\Functions\Comparison\PredicateKind;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Logic\Connective;
use Flow\ETL\Functions\Logic\Not;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema\ColumnKind;

/**
 * Tells from a file's statistics whether any of its rows may meet a condition.
 *
 * @internal
 */
final readonly class Skipping
{
    private FileStatistics $statistics;

    public function __construct(
        private Metadata $table,
        DataFile $file,
    ) {
        $this->statistics = FileStatistics::parse($file->statistics);
    }

    /** @param ScalarFunction $condition bound */
    public function mayBe(ScalarFunction $condition, bool $wanted = true): bool
    {
        if ($condition instanceof Connective) {
            $answers = array_map(fn(ScalarFunction $term): bool => $this->mayBe($term, $wanted), $condition->operands);

            return $condition instanceof All === $wanted
                ? !in_array(false, $answers, true)
                : in_array(true, $answers, true);
        }

        if ($condition instanceof Not) {
            return $this->mayBe($condition->operand, !$wanted);
        }

        [$first, $second] = [$condition->children()[0] ?? null, $condition->children()[1] ?? null];
        [$column, $literal] = $first instanceof Literal ? [$second, $first] : [$first, $second];
        $field = $column instanceof ColumnReference ? $this->table->fields[$column->column] ?? null : null;

        if ($field === null) {
            return true;
        }

        if (
            $condition instanceof Predicate
            && in_array($condition->kind, [PredicateKind::isNull, PredicateKind::isNotNull], true)
        ) {
            return ($condition->kind === PredicateKind::isNull) === $wanted
                ? $this->statistics->mayHaveNulls($field)
                : $this->statistics->mayHaveValues($field);
        }

        if ($condition instanceof InSet && $wanted) {
            return $this->mayCompare($field, $condition->members, [0]);
        }

        if (
            !$condition instanceof Comparison
            || $condition->operator->isStrict()
            || !$literal instanceof Literal
            || Expressions::kind($literal) !== ColumnKind::of($field->type())
        ) {
            return true;
        }

        $signs = array_keys($condition->operator->answers(), $wanted, true);

        return $this->mayCompare(
            $field,
            [$literal->physical],
            $literal === $first ? array_map(static fn(int $sign): int => -$sign, $signs) : $signs,
        );
    }

    private static function sign(int|float|string $bound, mixed $value): int
    {
        /** @var int|float|numeric-string $value */
        return match (true) {
            is_string($bound) => strcmp($bound, (string) $value) <=> 0,
            is_float($bound) => $bound <=> (float) $value,
            default => $bound <=> (int) $value,
        };
    }

    /**
     * @param list<mixed> $values physical
     * @param list<int> $signs how a row may compare with one of the values
     */
    private function mayCompare(Field $field, array $values, array $signs): bool
    {
        if (!$this->statistics->mayHaveValues($field)) {
            return false;
        }

        [$min, $max] = [$this->statistics->min($field), $this->statistics->max($field)];
        // Most writers leave NaN out of their bounds, and it is the largest float.
        $mayHaveNan = ColumnKind::of($field->type()) === ColumnKind::Float;

        /** @var mixed $value */
        foreach ($values as $value) {
            $isOrdinary = $value !== null && !(is_float($value) && is_nan($value));
            $lowest = $min === null || !$isOrdinary ? -1 : self::sign($min, $value);
            $highest = $max === null || !$isOrdinary ? 1 : self::sign($max, $value);

            foreach ($signs as $sign) {
                if ($sign >= $lowest && $sign <= $highest || $sign === 1 && $mayHaveNan) {
                    return true;
                }
            }
        }

        return false;
    }
}
