<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Foundation\Hidden;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Extractor\RejectTarget;
use Flow\ETL\Operators\Constraint\Rule;
use Flow\ETL\Operators\Transformer\CheckStep;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/**
 * Takes out the rows that break a rule, and then the hidden columns by which it knew them and their places.
 *
 * @internal
 */
final class Check implements Node
{
    /**
     * @param list<Rule> $rules
     * @param bool $hasPlaces whether its input has them
     * @param bool $passesPlaces whether a later check wants them
     */
    public function __construct(
        private readonly array $rules,
        public readonly ?RejectTarget $target,
        public readonly bool $hasPlaces,
        private readonly bool $passesPlaces = false,
    ) {}

    public function passingPlaces(): self
    {
        return new self($this->rules, $this->target, $this->hasPlaces, passesPlaces: true);
    }

    public function withTarget(RejectTarget $target): self
    {
        return new self($this->rules, $target, $this->hasPlaces, $this->passesPlaces);
    }

    public function details(): array
    {
        return [
            'Rules: ' . Rule::reasons($this->rules),
            ...($this->target === null ? [] : ['Rejects: ' . Expressions::shortName($this->target->loader)]),
        ];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        $hidden = array_filter($input->names(), Hidden::is(...));

        return [
            new CheckStep($input, $this->rules, $this->target),
            Projection::drop($input, array_values(array_diff($hidden, $this->passesPlaces ? Hidden::PLACE : []))),
        ];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return (
            $this->target === null ? [...$wanted, ...array_filter($input->names(), Hidden::is(...))] : $input->names()
        );
    }
}
