<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** Two columns would have the same name. */
class DuplicatedColumnsException extends InvalidArgumentException {}
