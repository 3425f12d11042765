<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Spelling\Formats;
use Flow\ETL\Adapter\CSV\IO\Spelling\NumberMark;
use Flow\ETL\Adapter\CSV\IO\Spelling\RegionalNumber;
use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;
use Flow\ETL\Adapter\CSV\IO\Spelling\UnsettledNumber;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\Types\Type\Native\StringType;

/** @internal Types the columns of a sample together, since one may show how another spells its numbers. */
final readonly class Typing
{
    /** @param array<array-key, Evidence> $columns */
    public function __construct(
        private array $columns,
        private bool $hasSemicolons = false,
    ) {}

    /** @return array<array-key, ColumnType> */
    public function types(Formats $formats, SchemaInference $inference): array
    {
        [$pointMayGroup, $usual, $types] = [$this->pointMayGroup(), $this->usualNumber(), []];

        foreach ($this->columns as $name => $evidence) {
            $types[$name] = ColumnType::choose((string) $name, $evidence, $formats, $inference, $pointMayGroup, $usual);
        }

        return $types;
    }

    /** Points group thousands where commas mark decimals, and that is also where spreadsheets write semicolons. */
    public function pointMayGroup(): bool
    {
        return $this->showsSeparator(',') || $this->hasSemicolons && !$this->showsSeparator('.');
    }

    /** Whether a column that holds only numbers is sure to have this decimal separator. */
    public function showsSeparator(string $decimalSeparator): bool
    {
        foreach ($this->columns as $evidence) {
            $shown = $evidence->isPlain() && $evidence->shows(NumberMark::DecimalPoint)
                ? '.'
                : $evidence->regionalNumber()?->decimalSeparator;

            if ($shown === $decimalSeparator) {
                return true;
            }
        }

        return false;
    }

    /**
     * The spelling of a column that is declared to hold numbers; null for the plain one.
     *
     * @param bool $prefersPoint whether a decimal comma is the odd one out, where both occur
     */
    public static function declaredNumbers(Evidence $evidence, bool $pointMayGroup, bool $prefersPoint): ?Spelling
    {
        $regional = $evidence->regionalNumber();
        $hasPoint = $evidence->shows(NumberMark::DecimalPoint);
        $hasComma = $evidence->shows(NumberMark::DecimalComma);

        return match (true) {
            $regional !== null => $regional,
            $hasPoint && $hasComma => $prefersPoint ? null : new UnsettledNumber(),
            $hasPoint => null,
            $hasComma => new RegionalNumber(','),
            $pointMayGroup, $evidence->regionalSpellings() !== [] => new UnsettledNumber(),
            default => null,
        };
    }

    /**
     * Whether more rows could settle the spelling of a column that has stayed text.
     *
     * @param array<array-key, ColumnType> $types
     * @param array<array-key, Evidence> $columns
     */
    public static function hasOpenSpelling(array $types, array $columns, SchemaInference $inference): bool
    {
        foreach ($types as $name => $column) {
            if (
                $column->type instanceof StringType
                && $column->type->ambiguity !== null
                && !$inference->allStrings
                && count($columns[$name]->regionalSpellings()) > 1
            ) {
                return true;
            }
        }

        return false;
    }

    /** The spelling of a column that groups its thousands, unless another column has the other decimal separator. */
    private function usualNumber(): ?RegionalNumber
    {
        foreach ($this->columns as $evidence) {
            $grouping = $evidence->groupingMark();

            if ($grouping !== null) {
                return $this->showsSeparator($grouping) ? null : $evidence->regionalNumber();
            }
        }

        return null;
    }
}
