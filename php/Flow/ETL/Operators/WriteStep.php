<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Database\RunTransaction;
use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\IO\Loader\TableLoader;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Hands each batch to a loader and passes it on. Opening and closing the loader is the executor's job.
 *
 * @internal
 */
final class WriteStep extends SchemaKeepingStep
{
    /** Null unless the loader's path says how its files are laid out. */
    public readonly ?WriteLayout $layout;

    public function __construct(
        Schema $schema,
        public readonly Loader $loader,
    ) {
        parent::__construct($schema);
        $this->layout = $loader instanceof FileLoader ? $loader->bind($schema) : null;
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        foreach ($batches as $rows) {
            $this->loader->load($rows, $backend);

            yield $rows;
        }
    }

    public function writesFiles(): bool
    {
        return $this->layout !== null || $this->loader instanceof TableLoader;
    }

    public function label(): string
    {
        return $this->loader instanceof RunTransaction
            ? "Transaction: {$this->loader->name}"
            : 'Loader: ' . Expressions::shortName($this->loader);
    }
}
