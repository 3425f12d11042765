<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Closure;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Values\Schema;
use Flow\Types\Type\Native\StringType;

/**
 * Watches the columns that had no value in the sample, and so are text for now. Most stay empty or do hold text. Only
 * a cell that looks like a number, a date or the like is worth a look at the whole source.
 *
 * @internal
 */
final class UntypedColumns
{
    /** @var array<array-key, true> */
    private array $open;

    private ?Schema $whole = null;

    /**
     * @param list<string> $names
     * @param null|Closure(): Schema $inferFromAll null for a source that can be read only once, where a column's first
     *     cell has to decide
     * @param list<string> $declared the columns that the user has typed all the same
     */
    public function __construct(
        array $names,
        private readonly ReadOptions $options,
        private readonly ?Closure $inferFromAll,
        private readonly array $declared = [],
    ) {
        $this->open = array_fill_keys($names, true);
    }

    public function isDeclared(string $column): bool
    {
        return in_array($column, $this->declared, true);
    }

    public function has(string $column): bool
    {
        return isset($this->open[$column]);
    }

    /** Whether cells that are plainly text tell nothing, so that the native reader need not show them. */
    public function passesOverText(): bool
    {
        return $this->inferFromAll !== null;
    }

    /**
     * @param list<string> $cells
     * @return null|int the first row that shows the column to be more than text
     */
    public function firstValue(string $column, array $cells): ?int
    {
        if (!isset($this->open[$column])) {
            return null;
        }

        foreach (array_diff_key($cells, Markers::orBlanks($cells)) as $row => $cell) {
            if (\in_array(\trim($cell, ' '), $this->options->nullValues, true)) {
                continue;
            }

            if ($this->inferFromAll === null) {
                $isText = !Evidence::of($this->options, $column)->add([$cell])->isTyped();
            } elseif (
                CellKind::of($cell) !== CellKind::Text
                || Figures::isOne($cell)
                || \preg_match('/^ *\d{4}\D/', $cell) === 1
            ) {
                $type = ($this->whole ??= ($this->inferFromAll)())->findDefinition($column)?->type();
                $isText = $type instanceof StringType && $type->ambiguity === null && $type->misordering === null;
            } else {
                continue;
            }

            if (!$isText) {
                return $row;
            }

            unset($this->open[$column]);

            break;
        }

        return null;
    }
}
