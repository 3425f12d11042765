<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Adapter\CSV\IO\Spelling\NumberMark;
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

    /** The same goes for (1) or 1-, unless some number stands without. */
    private const ACCOUNTED = '/[-)] *$|^ *$/D';

    /** @var array<array-key, string> */
    private array $cells = [];

    private bool $isText = false;

    /** Worked out when first needed, and again after more cells are added. */
    private ?bool $isPlain = null;

    /** @var array<int, list<CellKind>> those of the cells as they stand, by the count of cells, which only grows */
    private array $plainKinds = [];

    private bool $hasNotANumber = false;

    private readonly Figures $figures;

    private ?Majority $majority;

    /** @var array<int, NumberMark> */
    private array $unseenMarks;

    /**
     * @param list<string> $nullValues
     * @param null|Spelling $given the user's date formats, which may give a meaning to any cell
     * @param bool $allowsRejects whether cells that do not fit are set aside
     */
    public function __construct(
        private readonly array $nullValues = [],
        private readonly ?Spelling $given = null,
        bool $allowsRejects = false,
    ) {
        $this->figures = new Figures();
        $this->majority = $allowsRejects ? new Majority() : null;
        $this->unseenMarks = NumberMark::cases();
    }

    /** For a column of which no cell has been seen. */
    public static function of(ReadOptions $options, string $column, bool $allowsRejects = false): self
    {
        return new self($options->nullValues, $options->formats->date($column), $allowsRejects);
    }

    /**
     * @param list<string> $cells
     * @param null|list<int> $counts how many cells each stands for, if not one
     */
    public function add(array $cells, ?array $counts = null): self
    {
        $this->isPlain = null;

        if ($this->nullValues !== []) {
            $nulls = array_flip($this->nullValues);
            $cells = array_filter($cells, static fn(string $cell): bool => !isset($nulls[\trim($cell, ' ')]));
        }

        // A format of the user's may give any digits a meaning.
        if ($counts === null && $this->given === null) {
            [$cells, $counts] = Shapes::condense($cells);
        }

        $markers = Markers::orBlanks($cells);

        if ($markers !== []) {
            $this->hasNotANumber = $this->hasNotANumber || Cells::matching(Markers::NOT_A_NUMBER, $markers) !== [];
            $cells = array_diff_key($cells, $markers);
        }

        $this->keepMarks($cells);
        $this->figures->add($cells, $counts);
        $this->majority?->add($cells, $counts);

        if ($this->isText) {
            return $this;
        }

        $fitsGiven = $this->given !== null && $this->fits($cells, $this->given);
        $plain = $this->keepExamples($cells, null);
        $text = $plain[CellKind::Text->value] ?? null;

        if ($text !== null) {
            // For most text, the one cell is enough to rule out every spelling.
            $mayBeSpelled =
                strpbrk($text, "0123456789\xEF") !== false
                && !Shapes::isText($text)
                && $this->spellingsOf([$text]) !== [];
            $this->isText = (!$mayBeSpelled || $this->spellingsOf($cells) === []) && !$fitsGiven;
        }

        return $this;
    }

    /** The same without the few cells that keep the others from having a type, if such cells may be set aside. */
    public function withoutRejects(): self
    {
        $given = $this->given;

        if ($this->majority === null || $this->isTyped() || $given !== null && $this->fits($this->cells(), $given)) {
            return $this;
        }

        $spellings = [null, new RegionalNumber('.'), new RegionalNumber(','), ...RegionalDate::orders()];
        $cells = $this->majority->cells($given === null ? $spellings : [$given, ...$spellings]);
        $most = $cells === null ? null : (new self($this->nullValues, $this->given))->add($cells);

        if ($most === null || $most->isText) {
            return $this;
        }

        $most->hasNotANumber = $this->hasNotANumber;

        return $most;
    }

    /** Whether no cell has a value. */
    public function isEmpty(): bool
    {
        return $this->cells === [] && !$this->hasNotANumber;
    }

    /** Why ordering the cells as text would mislead, if it would. */
    public function misordering(): ?string
    {
        return $this->figures->misordering();
    }

    public function digits(?Spelling $spelling): Digits
    {
        return Digits::of(self::plain($this->cells(), $spelling));
    }

    /** The point or comma with which the numbers are sure to group their thousands, if any do. */
    public function groupingMark(): ?string
    {
        $mark = ['.' => ',', ',' => '.'][$this->regionalNumber()->decimalSeparator ?? ''] ?? null;

        return $mark !== null && str_contains(implode('', $this->cells), $mark) ? $mark : null;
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

    /** @return list<CellKind> for the cells read in this spelling, or else as they stand */
    public function kinds(?Spelling $spelling = null): array
    {
        $kinds = $spelling === null
            ? ($this->plainKinds[count($this->cells)] ??= CellKind::among($this->cells()))
            : CellKind::among(self::plain($this->cells(), $spelling));

        return (
            $this->hasNotANumber && ($kinds === [] || $kinds[0]->isNumber()) ? [...$kinds, CellKind::WeakFloat] : $kinds
        );
    }

    /** @return list<Spelling> those that read every cell, if some cell is not plain; more than one leaves the column open */
    public function regionalSpellings(): array
    {
        return $this->isText || $this->isPlain() ? [] : $this->spellingsOf($this->cells(), needsProof: true);
    }

    /** Whether no cell is text or needs a regional spelling. */
    public function isPlain(): bool
    {
        return $this->isPlain ??= !in_array(CellKind::Text, $this->kinds(), true);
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

        $proof = $this->keep(array_slice(Cells::without(self::WEAK_NUMBER, $cells), 0, 1));
        $unsigned = $this->keep(array_slice(Cells::without(self::ACCOUNTED, $cells), 0, 1));
        $fraction = $this->keep([
            ...array_slice(Cells::matching('/\./', $cells), 0, 1),
            ...array_slice(Cells::matching('/,/', $cells), 0, 1),
        ]);

        return $needsProof && ($proof === [] || $unsigned === [] && $fraction === []) ? [] : $numbers;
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
        return !isset($this->keepExamples($cells, $spelling)[CellKind::Text->value]);
    }

    /**
     * @param array<int, string> $cells
     * @return array<string, string> one cell of each kind, by the kind's value
     */
    private function keepExamples(array $cells, ?Spelling $spelling): array
    {
        $plain = self::plain($cells, $spelling);
        $examples = CellKind::examples($plain);

        $kind = isset($examples[CellKind::Text->value]) ? null : array_key_first($examples);

        foreach ($kind !== null && CellKind::from($kind)->isNumber() ? Digits::of($plain)->holders : [] as $key) {
            $this->keep([$cells[$key]]);
        }

        $written = array_map(
            static fn(string $cell): string => $cells[(int) array_search($cell, $plain, true)],
            $examples,
        );
        $this->keep($written);

        return $written;
    }

    /**
     * @param array<int, string> $cells
     * @return array<int, string> in the plain spelling, or else only the first that has none, as some text
     */
    private static function plain(array $cells, ?Spelling $spelling): array
    {
        if ($spelling === null) {
            return $cells;
        }

        $plain = [];

        foreach ($cells as $index => $cell) {
            $text = $spelling->plain(\trim($cell, ' '));

            if ($text === null) {
                return [$index => Spelling::MISSPELT];
            }

            $plain[$index] = $text;
        }

        return $plain;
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
