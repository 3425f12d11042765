<?php

declare(strict_types=1);

namespace Flow\ETL\API\Config;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\ETL\Runtime\Config;
use Flow\ETL\Runtime\Spark\Cluster;
use Flow\ETL\Values\Column\AdaptiveBackend;
use Flow\ETL\Values\Column\Backend;

/** What `config_builder()` returns. Its methods change it and return it. */
final class ConfigBuilder
{
    use AlgorithmOptions;
    use ReportAndCacheOptions;

    private ?string $id = null;
    private ?string $name = null;
    private ?Backend $backend = null;
    private ?Cluster $cluster = null;
    private ?Optimizer $optimizer = null;
    private ?int $threads = null;
    private ?int $memoryBytes = null;
    private ?int $morselRows = null;

    /** The id that `cache()` uses when it is given none; random by default. */
    public function id(string $id): self
    {
        $this->id = $id;

        return $this;
    }

    /** A name for your own code to read from the config; `flow_dataframe` by default. */
    public function name(string $name): self
    {
        $this->name = $name;

        return $this;
    }

    /** What runs the frame; by default the extension if it is loaded, and otherwise PHP. */
    public function backend(Backend $backend): self
    {
        $this->backend = $backend;

        return $this;
    }

    /** Runs the frame on a cluster, such as `spark('sc://host:15002')`; null runs it here. */
    public function cluster(?Cluster $cluster): self
    {
        $this->cluster = $cluster;

        return $this;
    }

    /** The rules that rewrite a plan; `new Optimizer()` has none. */
    public function optimizer(Optimizer $optimizer): self
    {
        $this->optimizer = $optimizer;

        return $this;
    }

    /** The native engine's workers; 0 for every usable core. The default is FLOW_THREADS, else all cores under the CLI and 2 elsewhere. */
    public function threads(int $threads): self
    {
        $this->threads = $threads >= 0
            ? $threads
            : throw new InvalidArgumentException(
                "threads() needs a number of threads, or 0 for all cores, but got {$threads}.",
            );

        return $this;
    }

    /** Bytes, or a size such as "64M". The default is FLOW_MAX_MEMORY, else 70% of `memory_limit`, else 1000 MB. */
    public function maxMemory(int|string $size): self
    {
        $this->memoryBytes = Resources::bytes((string) $size, 'maxMemory()');

        return $this;
    }

    /**
     * The rows that a native worker takes at a time. Tests shrink it to cross every boundary with little data.
     *
     * @internal
     * @param positive-int $rows
     */
    public function morselRows(int $rows): self
    {
        $this->morselRows = $rows;

        return $this;
    }

    /** Puts every option back to its default. */
    public function reset(): self
    {
        $this->id = null;
        $this->name = null;
        $this->backend = null;
        $this->cluster = null;
        $this->optimizer = null;
        $this->threads = null;
        $this->memoryBytes = null;
        $this->morselRows = null;
        $this->algorithms = [];
        $this->resetRunOptions();

        return $this;
    }

    /** The settings as they are now, with the defaults from the environment filled in. */
    public function build(): Config
    {
        $resources = new Resources($this->threads, $this->memoryBytes, $this->morselRows);

        return new Config(
            $this->id ?? bin2hex(random_bytes(8)),
            $this->name ?? 'flow_dataframe',
            $this->backend ?? new AdaptiveBackend(),
            $this->optimizer ?? Optimizer::default(),
            $resources,
            $this->budgets($resources),
            $this->runOptions(),
            $this->cluster,
        );
    }
}
