<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** The columns depend on the data, which cannot be read ahead of the run. */
final class SchemaNotDerivableException extends RuntimeException {}
