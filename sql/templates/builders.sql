-- Aggregates take no default arguments, so there is one for each number of parameters.

@use builder; arguments = @row@; final = @type@_final_default
@use builder; arguments = @row@, @first@; final = @type@_final
@use builder; arguments = @row@, @first@, @second@; final = @type@_final
