<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Closure;
use Flow\ETL\Values\Schema;

/** The verbs that leave something behind beside the frame's rows, and error handlers. */
final class RandomEffects
{
    /** @param Closure(): RandomPipeline $sideChain for a branch */
    public function __construct(
        private readonly Dice $dice,
        private readonly RandomExpressions $expressions,
        private readonly Schema $schema,
        private readonly Outputs $outputs,
        private readonly Closure $sideChain,
    ) {}

    /** @return list<array{string, list<Part>}> */
    public function verb(): array
    {
        return $this->dice->pick([
            fn() => [['write', [$this->loader($this->schema)]]],
            fn() => [['write', [$this->loader($this->schema)]], ['write', [$this->branch()]]],
            fn() => [['write', [$this->branch()]]],
            fn() => [['write', [$this->transformation()]]],
            fn() => [['write', [$this->loader($this->schema)]], ['void', []]],
            fn() => [['cache', $this->outputs->cache()]],
            fn() => [['collectRefs', [$this->outputs->references()]]],
            $this->check(...),
            $this->check(...),
            $this->onError(...),
            $this->onError(...),
        ])();
    }

    /** Mostly with rejects, since few rows meet a random condition. */
    public function check(): array
    {
        $rules = ['first' => $this->expressions->condition(1)];
        $rules += $this->dice->chance(40) ? ['second' => $this->expressions->condition(0)] : [];

        return [['check', [Part::map($rules), ...($this->dice->chance(80) ? [$this->outputs->rejects()] : [])]]];
    }

    private function branch(): Part
    {
        return Part::dsl('to_branch', $this->expressions->condition(1), $this->loader($this->schema));
    }

    private function transformation(): Part
    {
        $chain = ($this->sideChain)();

        return Part::dsl(
            'to_transformation',
            new Part($chain, "\$side{$chain->toString()}"),
            $this->loader($chain->schema),
        );
    }

    /** Often with a step that fails on some rows, so that the handler has work. */
    private function onError(): array
    {
        $handler = $this->dice->pick(['throw_error_handler', 'skip_rows_handler', 'ignore_error_handler']);
        $quotient = Part::dsl('lit', Part::constant(1))->then('divide', $this->expressions->number(0));

        return [
            ['onError', [Part::dsl($handler)]],
            ...($this->dice->chance(60) ? [['withColumn', [Part::constant('quotient'), $quotient]]] : []),
        ];
    }

    /** A handler that lets rows go, which may be the user's own. */
    public function skipping(): array
    {
        $name = $this->dice->pick(['skip_rows_handler', 'skip_rows_handler', 'ignore_error_handler', null, null]);

        return [
            ['onError', [$name === null ? $this->outputs->handler() : Part::dsl($name)]],
            ...($this->dice->chance(60) ? $this->failing() : []),
        ];
    }

    /** A step that fails on zero, or on every third number or so. */
    public function failing(): array
    {
        $divisor = $this->expressions->number(0);
        $divisor = $this->dice->chance(70) ? $divisor->then('mod', Part::constant(3)) : $divisor;
        $quotient = Part::dsl('lit', Part::constant(1))->then('divide', $divisor);

        return (
            $this->dice->chance(70)
                ? [['withColumn', [Part::constant('quotient'), $quotient]]]
                : [['filter', [$quotient->then('greaterThan', Part::constant(0))]]]
        );
    }

    private function loader(Schema $schema): Part
    {
        return $this->outputs->loader(RandomValues::partitionColumns($schema));
    }
}
