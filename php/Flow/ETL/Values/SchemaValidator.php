<?php

declare(strict_types=1);

namespace Flow\ETL\Values;

/** Decides for `match()` whether a frame's columns are acceptable. */
interface SchemaValidator
{
    public function isValid(Schema $expected, Schema $given): bool;
}
