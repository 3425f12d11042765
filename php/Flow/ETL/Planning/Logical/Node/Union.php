<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\IO\Extractor\Relay;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Source;
use Flow\ETL\Planning\Physical\Concat;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Values\Schema;

/**
 * The rows of one input after another. Columns match by name, and one that an input lacks is null in its rows.
 *
 * @internal
 */
final class Union implements Source
{
    /**
     * @param ?Schema $schema null for that which holds all the inputs
     * @param bool $isMerged whether the schema came from the inputs, and not from the user
     */
    public function __construct(
        private readonly ?Schema $schema = null,
        private readonly bool $isMerged = false,
    ) {}

    /** @param Schema $schema some of its columns, whose types must stay when the inputs lose the others */
    public function keeping(Schema $schema): self
    {
        return new self($schema, $this->isMerged || $this->schema === null);
    }

    /** @param list<LogicalPlan> $inputs */
    public function onlyAppends(array $inputs): bool
    {
        $isLikeFirst = static fn(LogicalPlan $input): bool => $input->schema()->isSame($inputs[0]->schema());

        return $this->schema === null && array_filter($inputs, $isLikeFirst) === $inputs;
    }

    public function takesAnyColumns(): bool
    {
        return $this->schema === null;
    }

    public function details(): array
    {
        return [];
    }

    public function bind(array $inputs): PhysicalPlan
    {
        $schema = $this->schema ?? Relay::schema(array_map(
            static fn(PhysicalPlan $input): Schema => $input->output(),
            $inputs,
        ));

        return new PhysicalPlan(new Concat($schema, $this->isMerged || $this->schema === null), $inputs);
    }
}
