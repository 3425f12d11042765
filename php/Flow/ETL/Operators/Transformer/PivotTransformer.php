<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Functions\Arrays\Containers;
use Flow\ETL\Kernels\Keys;
use Flow\ETL\Operators\Step;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Types;
use Generator;

/**
 * The last step of a wide pivot. Its input ends with two lists, a group's pivot values and their cells,
 * which it replaces by a column for each value.
 *
 * @internal
 */
final class PivotTransformer implements Step
{
    /** Keeps a batch of a very wide table to a few megabytes. */
    private const CELLS_PER_BATCH = 250_000;

    public readonly int $keyCount;

    public readonly Type $valueType;

    private readonly Type $cellType;

    private readonly Schema $output;

    /**
     * @param list<string> $names of the new columns
     * @param array<int, mixed> $values the physical pivot value of each that some row can have
     */
    public function __construct(
        private readonly Schema $input,
        array $names,
        public readonly array $values,
    ) {
        $this->keyCount = $input->count() - 2;
        $this->valueType = Types::bare(Containers::item($input->all()[$this->keyCount]->type()));
        $this->cellType = Types::bare(Containers::item($input->all()[$this->keyCount + 1]->type()));
        $this->output = new Schema(
            ...array_slice($input->all(), 0, $this->keyCount),
            ...array_map(
                fn(string $name): Definition => new Definition($name, $this->cellType, nullable: true),
                $names,
            ),
        );
    }

    public function input(): Schema
    {
        return $this->input;
    }

    public function output(): Schema
    {
        return $this->output;
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        foreach ($batches as $rows) {
            foreach ($rows->chunks(1 + intdiv(self::CELLS_PER_BATCH, $this->output->count())) as $chunk) {
                yield $this->spread($chunk, $backend);
            }
        }
    }

    public function label(): string
    {
        return 'Transformer: PivotTransformer';
    }

    private function spread(Rows $rows, Backend $backend): Rows
    {
        /** @var list<list<mixed>> $cells */
        $cells = $rows->columnAt($this->keyCount + 1)->physicals();
        $blank = array_fill(0, count($cells), null);
        [$byValue, $ofNull] = [[], []];

        /** @var list<mixed> $values */
        foreach ($rows->columnAt($this->keyCount)->physicals() as $row => $values) {
            foreach (Keys::of($this->valueType, $values) as $place => $key) {
                if ($key !== null) {
                    $byValue[$key][$row] = $cells[$row][$place];
                } else {
                    $ofNull[$row] = $cells[$row][$place];
                }
            }
        }

        $columns = array_slice($rows->columnList(), 0, $this->keyCount);

        $keys = array_combine(array_keys($this->values), Keys::of($this->valueType, array_values($this->values)));

        for ($position = 0; $position < ($this->output->count() - $this->keyCount); $position++) {
            $filled = match (true) {
                !array_key_exists($position, $keys) => [],
                $keys[$position] === null => $ofNull,
                default => $byValue[$keys[$position]] ?? [],
            };
            $columns[] = $backend->column($this->cellType, array_values(array_replace($blank, $filled)));
        }

        return Rows::of($this->output, $columns, $rows->count());
    }
}
