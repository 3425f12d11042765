<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Physical;

use Closure;
use Flow\ETL\IO\Extractor\Relay;
use Flow\ETL\IO\Extractor\Signal;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Types\Types;
use Generator;

/**
 * Gives the batches of one input after another, all with one schema. An engine runs the inputs and calls `run()`.
 *
 * @internal
 */
final class Concat
{
    /** @param bool $isMerged whether the schema came from the inputs, and not from the user */
    public function __construct(
        private readonly Schema $schema,
        private readonly bool $isMerged,
    ) {}

    public function output(): Schema
    {
        return $this->schema;
    }

    public function label(): string
    {
        return 'Union';
    }

    /**
     * @param list<PhysicalPlan> $inputs
     * @param Closure(PhysicalPlan): Generator<int, Rows> $run starts an input, once those before it have ended
     * @return Generator<int, Rows>
     */
    public function run(array $inputs, Closure $run, Backend $backend): Generator
    {
        foreach ($inputs as $position => $input) {
            $caster = $this->isMerged ? Relay::caster($position, $this->schema, $backend) : null;

            /** @var Generator<int, Rows, ?Signal, void> $batches */
            $batches = $run($input);

            foreach (Relay::batches($batches, $this->schema, $backend, $caster) as $rows) {
                yield $rows;
            }
        }
    }

    /** Whether no row of that input is cast or can be refused. */
    public function takesAsItIs(Schema $input): bool
    {
        foreach ($this->schema->all() as $column) {
            if (!$column->isNullable() && $input->findDefinition($column->name())?->isNullable() !== false) {
                return false;
            }
        }

        return $this->firstCast($input) === null;
    }

    /** The first column whose values change their type on the way from that input. */
    public function firstCast(Schema $input): ?string
    {
        foreach ($this->schema->all() as $column) {
            if (!Types::equal($column->type(), $input->findDefinition($column->name())?->type() ?? $column->type())) {
                return $column->name();
            }
        }

        return null;
    }
}
