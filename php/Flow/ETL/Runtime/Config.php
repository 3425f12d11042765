<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Foundation\Resources;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\ETL\Values\Column\Backend;

/** The settings of a run. Build one with `config_builder()`. */
final class Config
{
    /**
     * @internal
     * @param array<string, Budget> $budgets those that the builder was given, by verb
     */
    public function __construct(
        private readonly string $id,
        private readonly string $name,
        private readonly Backend $backend,
        private readonly Optimizer $optimizer,
        private readonly Resources $resources,
        private readonly array $budgets,
    ) {}

    public function id(): string
    {
        return $this->id;
    }

    public function name(): string
    {
        return $this->name;
    }

    public function backend(): Backend
    {
        return $this->backend;
    }

    public function optimizer(): Optimizer
    {
        return $this->optimizer;
    }

    /** The native engine's workers. 0 stands for every core that the process may use. */
    public function threads(): int
    {
        return $this->resources->threads;
    }

    public function memoryBytes(): int
    {
        return $this->resources->memoryBytes;
    }

    /**
     * @internal
     * @param 'sort'|'join'|'groupBy'|'repartition' $verb
     */
    public function budget(string $verb): Budget
    {
        return $this->budgets[$verb] ?? new Budget(runBytes: $this->memoryBytes());
    }

    /** @internal */
    public function resources(): Resources
    {
        return $this->resources;
    }
}
