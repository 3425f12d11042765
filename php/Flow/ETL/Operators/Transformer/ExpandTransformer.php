<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Functions\Arrays\Containers;
use Flow\ETL\Operators\Step;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Types;
use Generator;

/**
 * Replaces list columns by their elements, a row for each. Several lists are zipped and padded with null.
 * A row whose lists are all empty or null gives no row.
 *
 * @internal
 */
final class ExpandTransformer implements Step
{
    /** In one batch, unless the batches are fixed. */
    private const MOST_CELLS = 250_000;

    private readonly Schema $output;

    /**
     * @param list<int> $lists their positions, in the input and the output alike
     * @param bool $areEven whether a row's lists are known to have one length
     */
    public function __construct(
        private readonly Schema $input,
        public readonly array $lists,
        bool $areEven = false,
    ) {
        $output = $input;

        foreach ($lists as $index) {
            $list = $input->all()[$index];
            $element = Containers::item($list->type());
            $output = $output->put(
                new Definition($list->name(), $element, count($lists) > 1 && !$areEven || Types::isNullable($element)),
            );
        }

        $this->output = $output;
    }

    public function input(): Schema
    {
        return $this->input;
    }

    public function output(): Schema
    {
        return $this->output;
    }

    /** @param bool $keepsBatches whether the rows of one batch must stay in one batch */
    public function run(iterable $batches, Backend $backend, bool $keepsBatches = true): Generator
    {
        $mostRows = $keepsBatches ? PHP_INT_MAX : max(1, intdiv(self::MOST_CELLS, $this->output->count()));

        foreach ($batches as $rows) {
            /** @var non-empty-list<list<?list<mixed>>> $lists */
            $lists = array_map(static fn(int $index): array => $rows->columnAt($index)->physicals(), $this->lists);
            $parents = [];
            $elements = [];

            for ($row = 0; $row < $rows->count(); $row++) {
                $length = max(array_map(static fn(array $list): int => count($list[$row] ?? []), $lists));

                for ($place = 0; $place < $length; $place++) {
                    $parents[] = $row;

                    foreach ($lists as $number => $list) {
                        $elements[$this->lists[$number]][] = $list[$row][$place] ?? null;
                    }

                    if (count($parents) === $mostRows) {
                        yield $this->batch($rows, $parents, $elements, $backend);
                        [$parents, $elements] = [[], []];
                    }
                }
            }

            if ($parents !== []) {
                yield $this->batch($rows, $parents, $elements, $backend);
            }
        }
    }

    public function label(): string
    {
        return 'Transformer: ExpandTransformer';
    }

    /**
     * @param list<int> $parents the input row behind each output row
     * @param array<int, list<mixed>> $elements by column
     */
    private function batch(Rows $rows, array $parents, array $elements, Backend $backend): Rows
    {
        $columns = [];

        foreach ($this->output->all() as $index => $definition) {
            $columns[] = isset($elements[$index])
                ? $backend->column($definition->type(), $elements[$index])
                : $rows->columnAt($index)->take($parents);
        }

        return Rows::of($this->output, $columns, count($parents));
    }
}
