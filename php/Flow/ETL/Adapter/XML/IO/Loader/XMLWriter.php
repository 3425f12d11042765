<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Loader;

/** Turns the element of one row into text. */
interface XMLWriter
{
    /** Without a declaration, or a line break at the end. */
    public function write(XMLNode $node): string;
}
