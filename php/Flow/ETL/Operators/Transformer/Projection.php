<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Closure;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Operators\BatchStep;
use Flow\ETL\Operators\Outcome;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;

/**
 * Picks, orders and names columns without touching their values.
 *
 * @internal
 */
final class Projection extends BatchStep
{
    /** @param list<int> $indexes for each output column, its position in the input; none if only names change */
    private function __construct(
        private readonly string $name,
        Schema $input,
        Schema $output,
        public readonly array $indexes,
        public readonly bool $onlyRenames = false,
    ) {
        parent::__construct($input, $output);
    }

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
        return new self(
            'RenameColumnTransformer',
            $input,
            $input->edited($input->indexOf($from), $input->get($from)->rename($to)),
            [],
            onlyRenames: true,
        );
    }

    public function functions(): array
    {
        return [];
    }

    public function start(Backend $backend): Closure
    {
        return fn(Rows $rows, int $_firstRowIndex): Outcome => new Outcome(Rows::of(
            $this->output(),
            $this->onlyRenames ? $rows->columnList() : array_map($rows->columnAt(...), $this->indexes),
            $rows->count(),
        ));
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
