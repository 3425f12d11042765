<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Foundation\Resources;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\ETL\Planning\Optimizer\Rule\PushLimitIntoSource;
use Flow\ETL\Planning\Optimizer\Rule\PushOffsetIntoSource;
use Flow\ETL\Runtime\ErrorHandler\ThrowError;
use Flow\ETL\Runtime\Heartbeat\Schedule;
use Flow\ETL\Runtime\Profile\Profiler;
use Flow\ETL\Runtime\Spark\Cluster;
use Flow\ETL\Runtime\Spark\SparkEngine;
use Flow\ETL\Values\Column\Backend;

/** The settings of a run. Build one with `config_builder()`. */
final class Config
{
    /** @internal */
    public ?Profiler $profiler = null;

    private ?ErrorHandler $errorHandler = null;

    /**
     * @internal
     * @param array<string, Budget> $budgets those that the builder was given, by verb
     */
    public function __construct(
        private readonly string $id,
        private readonly string $name,
        private readonly Backend $backend,
        private readonly Optimizer $optimizer,
        private Resources $resources,
        private readonly array $budgets,
        private RunOptions $runOptions,
        private ?Cluster $cluster,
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

    /** Null for a local run. */
    public function cluster(): ?Cluster
    {
        return $this->cluster;
    }

    public function optimizer(): Optimizer
    {
        $optimizer = $this->cluster === null ? $this->optimizer : SparkEngine::optimizer($this->optimizer);

        // These two count rows that an error handler may skip.
        return $this->errorHandler === null
            ? $optimizer
            : $optimizer->without(PushOffsetIntoSource::class, PushLimitIntoSource::class);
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

    /** @internal Null while every error ends the run. */
    public function errorHandler(): ?ErrorHandler
    {
        return $this->errorHandler;
    }

    /** @internal */
    public function withErrorHandler(ErrorHandler $handler): self
    {
        $copy = clone $this;
        $copy->errorHandler = $handler instanceof ThrowError ? null : $handler;

        return $copy;
    }

    /** @internal Whether its frame can be a part of that one, and not lose its cluster. */
    public function fitsWithin(self $outer): bool
    {
        return $this->cluster === null || $this->cluster->address() === $outer->cluster?->address();
    }

    /** @internal For the steps that stay on this machine. */
    public function withoutCluster(): self
    {
        $copy = clone $this;
        $copy->cluster = null;

        return $copy;
    }

    /** @internal Everything that runs with the copy shares one budget. */
    public function forOneQuery(): self
    {
        $copy = clone $this;
        $copy->resources = $this->resources->withNewPool();

        return $copy;
    }

    /** @internal */
    public function profiledBy(Profiler $profiler): self
    {
        $copy = clone $this;
        $copy->profiler = $profiler;

        return $copy;
    }

    /** @internal A heartbeat that is configured stays. */
    public function orHeartbeat(Schedule $heartbeat): self
    {
        $copy = clone $this;
        $copy->runOptions = clone $this->runOptions;
        $copy->runOptions->heartbeat ??= $heartbeat;

        return $copy;
    }

    /** @internal */
    public function runOptions(): RunOptions
    {
        return $this->runOptions;
    }

    /** @internal */
    public function resources(): Resources
    {
        return $this->resources;
    }
}
