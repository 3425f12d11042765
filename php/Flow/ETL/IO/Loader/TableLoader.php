<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\IO\Layout\Commit\ReadSet;
use Flow\ETL\IO\Native\Part;
use Flow\ETL\Values\Schema;

/**
 * A loader for a table whose log says which files count, and how they are laid out.
 *
 * @internal
 */
interface TableLoader extends StagingLoader
{
    /**
     * @param bool $passesOn whether anything after the write wants its rows
     *
     * @return Part|string the write as the engine does it, or why the rows have to go through load()
     */
    public function nativeWrite(Schema $schema, bool $passesOn): Part|string;

    /** Keeps the run in progress from replacing rows that its sources have not seen. */
    public function protect(ReadSet $reads): void;
}
