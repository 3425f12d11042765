<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Exception\Exception as FilesystemFailure;

use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\schema;

/** A random chain of verbs, which can be put on any frame. A new verb is one more entry in `verb()`. */
final class RandomPipeline implements Transformation
{
    /** Whether floats are aggregated, so that their last bits may differ between backends. */
    public bool $sumsFloats = false;

    /** False if the last verb is one that planning refuses. */
    public bool $isValid = true;

    /** The columns after the last valid verb. */
    public Schema $schema;

    /** @var list<array{string, list<Part>}> */
    private array $calls = [];

    /**
     * @param ?Outputs $outputs null for a chain that only changes rows, and so can stand in a branch
     * @param bool $spills whether to start with a verb that can spill, and to hide the order that a spill gives
     * @param bool $hasBadRows whether to favour error handlers, steps that fail and steps that end the read early
     */
    public function __construct(
        private readonly Dice $dice,
        private readonly RandomValues $values,
        DataFrame $frame,
        private readonly ?Outputs $outputs = null,
        public readonly bool $spills = false,
        private readonly bool $hasBadRows = false,
    ) {
        try {
            $this->schema = $frame->schema();
        } catch (Exception) {
            [$this->schema, $this->isValid] = [schema(), false];
        }

        for ($left = $dice->between((int) $spills, 6); $left > 0 && $this->isValid; $left--) {
            $frame = $this->extend($frame);
        }

        $this->calls = $spills ? SpillOrder::hidden($this->calls, $this->sumsFloats) : $this->calls;
    }

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return self::chain($dataFrame, $this->calls);
    }

    public function toString(): string
    {
        return implode('', array_map(static fn(array $call) => "\n    " . Part::callText(...$call), $this->calls));
    }

    /** Whether it calls any of these verbs or functions. */
    public function uses(string ...$names): bool
    {
        return preg_match('/\b(' . implode('|', $names) . ')\(/', $this->toString()) === 1;
    }

    private static function chain(DataFrame $frame, array $calls): DataFrame
    {
        foreach ($calls as [$method, $arguments]) {
            $frame = $frame->{$method}(...array_column($arguments, 'value'));
        }

        return $frame;
    }

    /** A frame with `joinEach()` has no schema, so a join with the same columns stands in for it. */
    private static function standIn(array $call): array
    {
        [$method, $arguments] = $call;

        return (
            $method === 'joinEach'
                ? [
                    'join',
                    [new Part(data_frame()->read($arguments[0]->value->extractor), ''), ...array_slice($arguments, 1)],
                ]
                : $call
        );
    }

    private function extend(DataFrame $frame): DataFrame
    {
        $calls = [];

        try {
            $calls = $this->verb($frame);
            $longer = self::chain($frame, array_map(self::standIn(...), $calls));
            $this->schema = $longer->schema();
            array_push($this->calls, ...$calls);

            return $longer;
        } catch (Exception|FilesystemFailure) {
            // Planning errors come from code that both backends share, so few cases are spent on them.
            if ($calls !== [] && !$this->spills && $this->dice->chance(5)) {
                array_push($this->calls, ...$calls);
                $this->isValid = false;
            }

            return $frame;
        }
    }

    private function verb(DataFrame $frame): array
    {
        [$dice, $schema, $fresh] = [$this->dice, $this->schema, 'c' . count($this->calls)];
        $expressions = new RandomExpressions($dice, $this->values, $schema);
        $joins = new RandomJoins($dice, $this->values, $schema, $fresh);
        $reshaping = new RandomReshaping($dice, $this->values, $schema, $fresh, $this);
        $spilling = [
            $this->sort(...),
            fn() => [...$this->sort(), ['limit', [Part::constant($dice->between(1, 12))]]],
            ...array_fill(0, 5, $joins->verb(...)),
            ...array_fill(0, 7, $reshaping->verb(...)),
        ];
        $effect = $this->outputs === null
            ? null
            : new RandomEffects($dice, $expressions, $schema, $this->outputs, fn() => $this->sideChain($frame));
        $effects = $effect === null ? [] : [...array_fill(0, 4, $effect->verb(...)), $joins->each(...)];

        if ($this->hasBadRows && $dice->chance($this->calls === [] ? 70 : 35)) {
            return match (true) {
                $this->calls === [] => $effect->skipping(),
                $this->uses('onError') && $dice->chance(60) => $effect->failing(),
                $dice->chance(40) => $effect->check(),
                default => [['limit', [Part::constant($dice->between(1, 20))]]],
            };
        }

        return $dice->pick(
            $this->spills && $this->calls === []
                ? [...$spilling, $reshaping->dropDuplicates(...)]
                : [
                    ...$spilling,
                    ...$effects,
                    ...array_fill(0, 2, (new RandomLooking($dice, $this->values, $schema, $this))->verb(...)),
                    ...array_fill(0, 10, (new RandomRowVerbs($dice, $expressions, $schema, $fresh))->verb(...)),
                    ...array_fill(0, 4, (new RandomChaining($dice, $expressions, $schema, $fresh))->verb(...)),
                ],
        )();
    }

    private function sideChain(DataFrame $frame): self
    {
        $chain = new self($this->dice, $this->values, $frame, spills: $this->spills);
        $this->sumsFloats = $this->sumsFloats || $chain->sumsFloats;

        return $chain;
    }

    private function sort(): array
    {
        $order = fn($name) => Part::ref($name)->then(
            $this->dice->pick(['asc', 'desc']),
            Part::constant($this->dice->pick(NullsOrder::cases())),
        );

        return [['sortBy', [Part::list(array_map($order, $this->dice->some($this->schema->names(), 3)))]]];
    }
}
