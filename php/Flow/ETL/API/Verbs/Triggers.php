<?php

declare(strict_types=1);

namespace Flow\ETL\API\Verbs;

use Flow\ETL\API\Arguments;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Generators;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Runtime\Analyze;
use Flow\ETL\Runtime\Config;
use Flow\ETL\Runtime\Engine\Consumer;
use Flow\ETL\Runtime\Executor;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Runtime\Metrics\Analysis;
use Flow\ETL\Runtime\Metrics\Report;
use Flow\ETL\Runtime\Query;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * The methods of DataFrame that run it.
 *
 * @internal
 */
trait Triggers
{
    /**
     * Runs the frame for its writes; there is a report only if it is asked for, here or in the config.
     *
     * @param bool|Analyze $analyze
     */
    public function run(mixed $analyze = false): ?Report
    {
        Arguments::expect('run', $analyze, 'bool', Analyze::class);

        $wanted = $analyze instanceof Analyze ? $analyze : $this->config()->runOptions()->analyze;

        if ($wanted !== null || $analyze === true) {
            return $this->query()->complete(static fn(
                PhysicalPlan $plan,
                FlowContext $context,
            ): Report => Analysis::run($plan, $context, $wanted ?? new Analyze()));
        }

        $this->query()->complete(static fn(
            PhysicalPlan $plan,
            FlowContext $context,
        ): int => iterator_count(Generators::relayed(Executor::run($plan, $context, Consumer::nobody))));

        return null;
    }

    /**
     * All rows, or the first `$limit`, as one batch.
     *
     * @param ?int $limit
     */
    public function fetch(mixed $limit = null): Rows
    {
        return $this
            ->limit($limit === null ? null : Arguments::rowCount('fetch', $limit))
            ->query()
            ->complete(static fn(PhysicalPlan $plan, FlowContext $context): Rows => Rows::concat(
                $plan->output(),
                $context->backend(),
                ...Executor::run($plan, $context),
            ));
    }

    /**
     * Yields the batches; writes are published only if the generator is read to its end.
     *
     * @return Generator<int, Rows>
     */
    public function get(): Generator
    {
        return $this->query()->batches();
    }

    /**
     * Runs the frame for `foreach`, which gets each row as an array.
     *
     * @return Generator<int, array<array-key, mixed>>
     */
    public function getIterator(): Generator
    {
        return $this->getEachAsArray();
    }

    /**
     * Runs the frame, and calls back with each batch.
     *
     * @param ?callable(Rows, FlowContext): mixed $callback called for each batch
     */
    public function forEach(mixed $callback = null): void
    {
        $callback = $callback === null ? null : Arguments::callback('forEach', $callback);
        $context = new FlowContext($this->config());

        foreach ($this->get() as $rows) {
            if ($callback !== null) {
                $callback($rows, $context);
            }
        }
    }

    /** Counts the rows, without reading them where the source knows their number and nothing is written. */
    public function count(): int
    {
        return (int) iterator_to_array($this->query(Trigger::count)->batches())[0]->columnAt(0)->at(0);
    }

    /** @param ?int $limit */
    abstract public function limit(mixed $limit): DataFrame;

    /** @return Generator<int, array<array-key, mixed>> */
    abstract public function getEachAsArray(): Generator;

    abstract private function config(): Config;

    abstract private function query(Trigger $trigger = Trigger::rows): Query;
}
