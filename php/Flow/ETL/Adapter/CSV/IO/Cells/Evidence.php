<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Spelling\RegionalDate;
use Flow\ETL\Adapter\CSV\IO\Spelling\RegionalNumber;
use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;

/**
 * The few cells of a column that tell as much as all of them: for each spelling, one cell of each kind.
 * What follows from them does not depend on the order or the portions in which cells are added.
 *
 * @internal
 */
final class Evidence
{
    /** Phone numbers and IP addresses can look like grouped numbers, so these shapes alone prove nothing. */
    private const WEAK_NUMBER = '/^ *(?:\d{1,3}(?: \d{3})+|[12]\d\d(?:\.[012]\d\d){3})? *$/D';

    /** @var array<array-key, string> */
    private array $cells = [];

    private bool $isText = false;

    /** @var array<int, NumberMark> */
    private array $unseenMarks;

    /**
     * @param list<string> $nullValues
     * @param null|Spelling $given the user's date formats, which may give a meaning to any cell
     */
    public function __construct(
        private readonly array $nullValues = [],
        private readonly ?Spelling $given = null,
    ) {
        $this->unseenMarks = NumberMark::cases();
    }

    /** @param list<string> $cells */
    public function add(array $cells): self
    {
        if ($this->nullValues !== []) {
            $nulls = array_flip($this->nullValues);
            $cells = array_filter($cells, static fn(string $cell): bool => !isset($nulls[\trim($cell, ' ')]));
        }

        $this->keepMarks($cells);

        if ($this->isText) {
            return $this;
        }

        $fitsGiven = $this->given !== null && $this->fits($cells, $this->given);
        $plain = $this->keep(CellKind::examples($cells));
        $text = $plain[CellKind::Text->value] ?? null;

        if ($text !== null) {
            // For most text, the one cell is enough to rule out every spelling.
            $mayBeSpelled = strpbrk($text, '0123456789') !== false && $this->spellingsOf([$text]) !== [];
            $this->isText = (!$mayBeSpelled || $this->spellingsOf($cells) === []) && !$fitsGiven;
        }

        return $this;
    }

    /** @return list<string> */
    public function cells(): array
    {
        return array_values($this->cells);
    }

    /** Whether some cell has the mark, even among text. */
    public function shows(NumberMark $mark): bool
    {
        return !in_array($mark, $this->unseenMarks, true);
    }

    /** The spelling of a column of numbers that are not plain, if only one reads them all. */
    public function regionalNumber(): ?RegionalNumber
    {
        $spellings = $this->regionalSpellings();

        return count($spellings) === 1 && $spellings[0] instanceof RegionalNumber ? $spellings[0] : null;
    }

    /** @return list<string> values of CellKind, for the cells read in this spelling or else as they stand */
    public function kinds(?Spelling $spelling = null): array
    {
        return array_keys(CellKind::examples($this->cells(), $spelling));
    }

    /** @return list<Spelling> those that read every cell, if some cell is not plain; more than one leaves the column open */
    public function regionalSpellings(): array
    {
        return $this->isText || $this->isPlain() ? [] : $this->spellingsOf($this->cells(), needsProof: true);
    }

    /** Whether no cell is text or needs a regional spelling. */
    public function isPlain(): bool
    {
        return !in_array(CellKind::Text->value, $this->kinds(), true);
    }

    /** Whether there are values, and some spelling makes all of them more than text. */
    public function isTyped(): bool
    {
        return $this->cells !== [] && ($this->isPlain() || $this->regionalSpellings() !== []);
    }

    /** @param array<int, string> $cells */
    private function keepMarks(array $cells): void
    {
        // One pass finds the cells with any mark, and in most columns there are none.
        $marked = NumberMark::grep($cells, ...$this->unseenMarks);

        foreach ($marked === [] ? [] : $this->unseenMarks as $index => $mark) {
            if ($this->keep(array_slice(NumberMark::grep($marked, $mark), 0, 1)) !== []) {
                unset($this->unseenMarks[$index]);
            }
        }
    }

    /**
     * @param array<int, string> $cells
     * @return list<Spelling>
     */
    private function spellingsOf(array $cells, bool $needsProof = false): array
    {
        $numbers = $this->fitting($cells, new RegionalNumber(null), [new RegionalNumber('.'), new RegionalNumber(',')]);

        if ($numbers === []) {
            return $this->fitting($cells, RegionalDate::selfEvident(), RegionalDate::orders());
        }

        $proofs = preg_grep(self::WEAK_NUMBER, $cells, PREG_GREP_INVERT);
        $proof = $this->keep(array_slice($proofs === false ? [] : $proofs, 0, 1));

        return $needsProof && $proof === [] ? [] : $numbers;
    }

    /**
     * @param array<int, string> $cells
     * @param Spelling $shared what all the rivals read alike
     * @param list<Spelling> $rivals
     * @return list<Spelling>
     */
    private function fitting(array $cells, Spelling $shared, array $rivals): array
    {
        return (
            $this->fits($cells, $shared)
                ? [$shared]
                : array_values(array_filter($rivals, fn(Spelling $rival): bool => $this->fits($cells, $rival)))
        );
    }

    /** @param array<int, string> $cells */
    private function fits(array $cells, Spelling $spelling): bool
    {
        return !isset($this->keep(CellKind::examples($cells, $spelling))[CellKind::Text->value]);
    }

    /**
     * @param array<array-key, string> $cells
     * @return array<array-key, string> the same
     */
    private function keep(array $cells): array
    {
        $this->cells += array_combine($cells, $cells);

        return $cells;
    }
}
