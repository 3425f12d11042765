<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native;

use Closure;
use Flow\ETL\Foundation\Memory\MemoryPool;
use Flow\ETL\Foundation\OpenBasedir;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\RustColumn;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Budget;
use Flow\Native\Column as NativeColumn;
use Flow\Native\Pipeline;
use Flow\Native\Rows as NativeRows;
use Generator;
use Throwable;

/**
 * Drives one native pipeline. The engine never calls PHP: it returns from poll() with a request, and every few
 * milliseconds without one, so signal handlers and time limits work as in any loop.
 *
 * @internal
 */
final class Run
{
    /** No system opens this path. It stands in for a forbidden spill directory, so only a run that spills fails. */
    private const NOWHERE = "\0";

    /** @var list<Throwable> the engine passes their positions along with the rows, so errors keep their order */
    private array $failures = [];

    private bool $awaitsPush = false;

    private readonly Budget $budget;

    private readonly Pipeline $pipeline;

    private readonly ?Throwable $spillRefusal;

    /**
     * @param ?Part $source null if the rows are pushed in
     * @param list<Part> $steps
     * @param bool $pushesAhead whether push() may return before its rows are through, and so throw their error late
     * @param null|Closure(int, int, int): void $onPoll gets the rows read, the bytes read and the bytes that the query holds natively
     */
    public function __construct(
        private readonly ?Part $source,
        private readonly array $steps,
        Resources $resources,
        bool $pushesAhead = true,
        private readonly ?Closure $onPoll = null,
        private readonly ?Declines $declines = null,
        private ?RunObserver $observer = null,
    ) {
        $this->spillRefusal = OpenBasedir::refusal(sys_get_temp_dir());
        $this->budget = ($resources->pool ?? new MemoryPool($resources->memoryBytes))->native();
        $plan = Plan::of(
            $resources,
            $this->spillRefusal === null ? sys_get_temp_dir() : self::NOWHERE,
            $source?->description() ?? Plan::source(['fed' => ['parallel' => $pushesAhead]]),
            array_map(static fn(Part $step): string => $step->description(), $steps),
        );
        $handleOf = static fn(?Part $part): ?object => $part instanceof HandlePart ? $part->handle() : null;
        $this->pipeline = Pipeline::start(
            $plan,
            $this->budget,
            array_map($handleOf, [$source, ...$steps]),
            $observer !== null,
        );
    }

    public static function wrap(NativeRows $rows, Schema $schema): Rows
    {
        $columns = array_map(
            static fn(Definition $definition, NativeColumn $column): RustColumn => new RustColumn(
                $definition->type(),
                $column,
            ),
            $schema->all(),
            $rows->columns(),
        );

        return Rows::of($schema, $columns, $rows->count());
    }

    /** @param list<Column> $columns of any backend */
    public static function unwrap(array $columns, int $count): NativeRows
    {
        return NativeRows::of(
            array_map(static fn(Column $column): NativeColumn => RustColumn::from($column)->native, $columns),
            $count,
        );
    }

    /** @return Generator<int, Rows> */
    public function batches(Schema $output): Generator
    {
        try {
            while (($rows = $this->advance()) !== null) {
                yield self::wrap($rows, $output);
            }
        } finally {
            $this->close();
        }
    }

    /** Feeds a run that has no source and gives no rows. Null ends the input and completes the run. */
    public function push(?NativeRows $rows): void
    {
        if (!$this->awaitsPush) {
            $this->advance();
            $this->awaitsPush = true;
        }

        $this->pipeline->answer($rows);
        $this->advance();
    }

    public function close(): void
    {
        $this->pipeline->close();
        $this->observer?->finish($this->pipeline->meters());
        $this->observer = null;
    }

    /** Null at the end, or when the run waits for a push. */
    private function advance(): ?NativeRows
    {
        while (true) {
            // A signal handler runs right after this call. If it throws while the result is on its way into another
            // call, PHP frees that call's argument before it has been set, and crashes.
            $json = $this->pipeline->poll();
            /** @var array{event: string, request?: string, step?: int} $event */
            $event = json_decode($json, true, flags: JSON_THROW_ON_ERROR);

            if ($this->onPoll !== null) {
                [$rowsRead, $bytesRead] = $this->pipeline->progress();
                ($this->onPoll)($rowsRead, $bytesRead, $this->budget->used());
            }

            if ($event['event'] === 'waiting') {
                continue;
            }

            $rows = $this->pipeline->takeRows();
            $part = isset($event['step']) ? $this->steps[$event['step']] : $this->source;

            if ($event['event'] === 'failed') {
                throw $this->failure($event);
            }

            if (!isset($event['request']) || $part === null) {
                return $rows;
            }

            $request = new Request($event['request'], $event, $rows, $this->pipeline->takeBytes());

            try {
                $answer = $this->observer?->answer($part, $request) ?? $part->answer($request);
            } catch (Throwable $failure) {
                $answer = new Answer(failure: $failure);
            }

            $this->declines?->note($part, $request, $answer);
            $this->send($answer);
        }
    }

    private function send(Answer $answer): void
    {
        $this->pipeline->answer(
            $answer->rows === null ? null : self::unwrap($answer->rows->columnList(), $answer->rows->count()),
            json_encode($answer->value, JSON_THROW_ON_ERROR),
            $answer->failure === null ? null : array_push($this->failures, $answer->failure) - 1,
            $answer->bytes,
            $answer->keyFilter,
        );
    }

    /**
     * No part is an argument here: the exception's trace would keep it alive, and with it the steps that feed it.
     *
     * @param array<string, mixed> $error
     */
    private function failure(array $error): Throwable
    {
        return (
            match ($error['kind']) {
                'host' => $this->failures[(int) $error['failure']],
                'io', 'write' => str_contains((string) $error['message'], self::NOWHERE) ? $this->spillRefusal : null,
                'overflow' => $this->steps[(int) $error['step']]->answer(new Request(
                    'overflow',
                    $error,
                    null,
                ))->failure,
                default => null,
            } ?? Failures::of($error)
        );
    }
}
