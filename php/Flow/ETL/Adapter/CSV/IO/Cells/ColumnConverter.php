<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;
use Flow\ETL\Adapter\CSV\IO\Spelling\UnsettledNumber;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Exception\CastingException;

/**
 * Turns one column's cells into physical values. A tight loop takes the common spelling of the type
 * and leaves null elsewhere; only those cells get a second, complete look.
 *
 * @internal
 */
final readonly class ColumnConverter
{
    /** Takes the place of a cell that breaks its column's spelling. It is neither a number nor a date. */
    private const MISSPELT = '?';

    private ColumnKind $kind;
    private ?IsoTime $times;

    /**
     * @param bool $isDeclared whether the user chose the type, so that looser spellings of it are no guess
     * @param array<array-key, mixed> $nullValues the cells that mean null, as keys
     */
    public function __construct(
        public Definition $definition,
        private bool $isDeclared,
        private bool $emptyToNull,
        private array $nullValues,
        private ?Spelling $spelling,
    ) {
        $this->kind = ColumnKind::of($definition->type());
        $this->times = $this->kind === ColumnKind::Date || $this->kind === ColumnKind::DateTime ? new IsoTime() : null;
    }

    /**
     * @param list<string> $cells
     * @param list<int> $absent the rows whose record ended before this column
     * @return array{list<mixed>, list<int>} the values, and the rows whose cell does not fit
     */
    public function convert(array $cells, array $absent): array
    {
        $isNullable = $this->definition->isNullable();

        if ($this->kind === ColumnKind::String || $this->kind === ColumnKind::Binary) {
            $missing = $this->nullValues === []
                ? $absent
                : [
                    ...$absent,
                    ...array_keys(array_filter($cells, fn(string $cell): bool => isset($this->nullValues[$cell]))),
                ];
            $nulls = $isNullable && $this->emptyToNull ? [...array_keys($cells, '', true), ...$missing] : $missing;
            $values = $nulls === [] ? $cells : array_values(array_replace($cells, array_fill_keys($nulls, null)));

            return [$values, $isNullable ? [] : $missing];
        }

        $cells = $this->nullValues === [] && $this->arePlain($cells) ? $cells : $this->plain($cells);
        $values = $this->common($cells);
        $misfits = [];

        foreach (array_keys($values, null, true) as $row) {
            $text = \trim($cells[$row], ' ');
            $value = $text === '' ? null : $this->parse($text);

            if ($value !== null) {
                $values[$row] = $value;
            } elseif ($text !== '' || !$isNullable) {
                $misfits[] = $row;
            }
        }

        return [array_values($values), $misfits];
    }

    /** @param list<string> $cells */
    private function arePlain(array $cells): bool
    {
        return (
            $this->spelling === null
            || $this->spelling instanceof UnsettledNumber
            && NumberMark::grep($cells, NumberMark::OpenPoint) === []
        );
    }

    /**
     * @param list<string> $cells
     * @return list<string> in the plain spelling, and empty for null
     */
    private function plain(array $cells): array
    {
        $plain = [];

        foreach ($cells as $cell) {
            $text = \trim($cell, ' ');
            $plain[] = match (true) {
                $text === '', isset($this->nullValues[$text]) => '',
                $this->spelling === null => $text,
                default => $this->spelling->plain($text) ?? self::MISSPELT,
            };
        }

        return $plain;
    }

    /**
     * @param list<string> $cells
     * @return array<int, mixed>
     */
    private function common(array $cells): array
    {
        return (
            match ($this->kind) {
                ColumnKind::Integer => self::integers($cells),
                ColumnKind::Float => self::floats($cells),
                ColumnKind::Boolean => array_map(Scalars::boolean(...), $cells),
                ColumnKind::Date => $this->times?->dates($cells),
                ColumnKind::DateTime => $this->times?->dateTimes($cells),
                default => null,
            } ?? array_fill(0, count($cells), null)
        );
    }

    /** @return null|scalar|array<array-key, mixed> */
    private function parse(string $text): int|float|bool|string|array|null
    {
        if (!$this->isDeclared) {
            return Scalars::of($this->kind, $text);
        }

        try {
            return DeclaredCell::physical($this->definition->type(), $text);
        } catch (CastingException) {
            return null;
        }
    }

    /**
     * @param list<string> $cells
     * @return array<int, null|int>
     */
    private static function integers(array $cells): array
    {
        $plain = preg_grep(Scalars::PLAIN_INTEGER, $cells);
        $values = array_fill(0, count($cells), null);

        foreach ($plain === false ? [] : $plain as $row => $cell) {
            $values[$row] = (int) $cell;
        }

        return $values;
    }

    /**
     * @param list<string> $cells
     * @return array<int, null|float>
     */
    private static function floats(array $cells): array
    {
        $plain = preg_grep(Scalars::PLAIN_NUMBER, $cells);
        $values = array_fill(0, count($cells), null);

        foreach ($plain === false ? [] : $plain as $row => $cell) {
            $values[$row] = \floatval($cell);
        }

        return $values;
    }
}
