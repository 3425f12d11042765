<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema;

/**
 * The columns of a row of schemas, each of which differs from the one before it in one column. It holds one of them
 * at a time, and steps to another by undoing or redoing edits. Plans go through them in order, so a step costs
 * the same at any width.
 *
 * @internal
 */
final class EditLog
{
    /** @var list<array{int, ?Definition, Definition}> a position, the column that stood there, and the one put there */
    private array $edits = [];

    /** How many of the edits are applied. */
    private int $version = 0;

    /**
     * @param array<int, Definition> $definitions in order
     * @param array<array-key, int> $positions by name, in any order
     */
    public function __construct(
        public array $definitions,
        public array $positions,
    ) {}

    public function latest(): int
    {
        return count($this->edits);
    }

    /** Replaces a column of the latest version, or appends one. */
    public function add(int $position, Definition $definition): void
    {
        $this->edits[] = [$position, $this->at($this->latest())->definitions[$position] ?? null, $definition];
    }

    public function at(int $version): self
    {
        while ($this->version < $version) {
            [$position, $before, $after] = $this->edits[$this->version++];
            $this->swap($position, $before, $after);
        }

        while ($this->version > $version) {
            [$position, $before, $after] = $this->edits[--$this->version];
            $this->swap($position, $after, $before);
        }

        return $this;
    }

    private function swap(int $position, ?Definition $old, ?Definition $new): void
    {
        if ($old !== null) {
            unset($this->positions[$old->name()]);
        }

        if ($new === null) {
            array_pop($this->definitions);
        } else {
            $this->definitions[$position] = $new;
            $this->positions[$new->name()] = $position;
        }
    }
}
