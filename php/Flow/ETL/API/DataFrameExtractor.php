<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\Relay;
use Flow\ETL\IO\Extractor\Signal;
use Flow\ETL\IO\Extractor\Sources;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\IO\Extractor\WritingSource;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\PlanSource;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Runtime\Config;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/** Reads the rows of a frame. With no schema, error handler or cluster of its own, that frame becomes part of the reading one. */
final class DataFrameExtractor implements PlanSource, WritingSource
{
    private ?Schema $declared = null;

    private bool $isOnOtherCluster;

    /** @internal */
    public function __construct(
        private readonly LogicalPlan $plan,
        private readonly Config $config,
    ) {
        $this->isOnOtherCluster = $config->cluster() !== null;
    }

    /** @internal For a reading frame that has a cluster. */
    public static function within(Extractor $source, Config $outer): Extractor
    {
        return Sources::map($source, static function (Extractor $part) use ($outer): Extractor {
            if ($part instanceof self && $part->config->fitsWithin($outer)) {
                $part = clone $part;
                $part->isOnOtherCluster = false;
            }

            return $part;
        });
    }

    /** @internal */
    public function plan(): ?LogicalPlan
    {
        return $this->declared === null && $this->config->errorHandler() === null && !$this->isOnOtherCluster
            ? $this->plan
            : null;
    }

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        yield from Relay::batches($this->batches($backend), $this->schema(), $backend);
    }

    public function isRepeatable(): bool
    {
        return (
            !$this->plan->writes
            && array_filter(
                $this->plan->nodes(),
                static fn(object $node): bool => $node instanceof Read && !$node->extractor->isRepeatable(),
            ) === []
        );
    }

    public function schema(): Schema
    {
        return $this->declared ?? (new DataFrame($this->plan, $this->config))->schema();
    }

    public function statistics(): Statistics
    {
        return new Statistics();
    }

    public function withSchema(Schema $schema): static
    {
        $this->declared = $schema;

        return $this;
    }

    /** @internal */
    public function writes(): bool
    {
        return $this->plan->writes;
    }

    /** @internal A frame that runs by itself closes its own. */
    public function takeLoaders(): array
    {
        return [];
    }

    /** @return Generator<int, Rows, ?Signal, void> */
    private function batches(Backend $backend): Generator
    {
        $isStopped = false;

        foreach ((new DataFrame($this->plan, $this->config))->get() as $rows) {
            $signal = $isStopped ? Signal::STOP : yield $rows->adoptedBy($backend);
            $isStopped = $signal === Signal::STOP;

            // Its writes are published only if it runs to its end.
            if ($isStopped && !$this->plan->writes) {
                return;
            }
        }
    }
}
