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
            $this->onError(...),
            $this->onError(...),
        ])();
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

    private function loader(Schema $schema): Part
    {
        return $this->outputs->loader(RandomValues::partitionColumns($schema));
    }
}
