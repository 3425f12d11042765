<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Operators\Step;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Generator;

/**
 * Picks, orders and names columns without touching their values.
 *
 * @internal
 */
final class Projection implements Step
{
    /** @param list<int> $indexes for each output column, its position in the input */
    private function __construct(
        private readonly string $name,
        private readonly Schema $input,
        private readonly Schema $output,
        public readonly array $indexes,
    ) {}

    /** @param list<Reference> $columns */
    public static function select(Schema $input, array $columns): self
    {
        return new self(
            'SelectColumnsTransformer',
            $input,
            new Schema(...array_map(static fn(Reference $column): Definition => $input->get($column->to())->rename(
                $column->name(),
            ), $columns)),
            array_map(static fn(Reference $column): int => $input->indexOf($column->to()), $columns),
        );
    }

    /** @param list<string> $names */
    public static function drop(Schema $input, array $names): self
    {
        return self::keeping('DropColumnsTransformer', $input, $input->gracefulRemove(...$names));
    }

    /** @param list<string> $names the columns that the next step reads */
    public static function prune(Schema $input, array $names): self
    {
        return self::keeping(
            'PruneColumnsTransformer',
            $input,
            $input->gracefulRemove(...array_diff($input->names(), $names)),
        );
    }

    public static function rename(Schema $input, string $from, string $to): self
    {
        return new self('RenameColumnTransformer', $input, $input->rename($from, $to), array_keys($input->names()));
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
            yield Rows::of($this->output, array_map($rows->columnAt(...), $this->indexes), $rows->count());
        }
    }

    public function label(): string
    {
        return "Transformer: {$this->name}";
    }

    private static function keeping(string $name, Schema $input, Schema $output): self
    {
        return new self($name, $input, $output, array_map($input->indexOf(...), $output->names()));
    }
}
