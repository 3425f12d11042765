<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Foundation\Exception\SchemaDefinitionNotUniqueException;
use Flow\ETL\Foundation\Hidden;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Operators\Transformer\Rename\RenameColumnStrategy;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class RenameEach implements Node
{
    /** @param list<RenameColumnStrategy> $strategies applied in turn */
    public function __construct(
        private readonly array $strategies,
    ) {}

    public function rename(string $name): string
    {
        foreach (Hidden::is($name) ? [] : $this->strategies as $strategy) {
            $name = $strategy->rename($name);
        }

        return $name;
    }

    public function details(): array
    {
        return ['Changes columns known only at run time'];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        $origins = [];
        $columns = [];

        foreach ($input->names() as $name) {
            $renamed = $this->rename($name);

            if (array_key_exists($renamed, $origins)) {
                throw SchemaDefinitionNotUniqueException::renamedAlike($origins[$renamed], $name, $renamed);
            }

            $origins[$renamed] = $name;
            $columns[] = (new ColumnReference($name))->as($renamed);
        }

        return [Projection::select($input, $columns)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return array_values(array_filter($input->names(), fn(string $name): bool => in_array(
            $this->rename($name),
            $wanted,
            true,
        )));
    }
}
